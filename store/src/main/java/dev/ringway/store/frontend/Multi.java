package dev.ringway.store.frontend;

import dev.ringway.datatypes.value.Refusal;
import dev.ringway.net.command.Command;
import dev.ringway.net.command.Errors;
import dev.ringway.net.frontend.Reply;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.store.job.Exec;
import dev.ringway.store.job.Single;
import dev.ringway.store.job.Watch;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One connection's transaction and watches. Nothing leaves this node before {@code EXEC}, but to take a mark. */
final class Multi {
    private static final int BYTES_A_COMMAND = 200;

    // Commands that describe the server may each take milliseconds, and a transaction's are answered in one turn.
    private static final Set<Command> REPORTS =
            EnumSet.of(Command.INFO, Command.CLUSTER, Command.CLIENT, Command.COMMAND, Command.CONFIG);
    private static final int MOST_REPORTS = 32;
    private static final int BYTES_A_REPORT = 32 << 10;

    private final StoreFrontend client;
    private List<Step> steps = new ArrayList<>();
    private List<Single> commands = new ArrayList<>();
    private List<Exec.Watched> watches = new ArrayList<>();
    private boolean open;
    private boolean doomed;
    private boolean watchFailed;
    private long bytes;
    private int reports;

    /** A queued command. Those on keys are also in {@link #commands}. */
    private record Step(Command command, Request request) {}

    Multi(StoreFrontend client) {
        this.client = client;
    }

    boolean isOpen() {
        return open;
    }

    long bytes() {
        return bytes;
    }

    void doom() {
        doomed |= open;
    }

    void clear() {
        steps = new ArrayList<>();
        commands = new ArrayList<>();
        watches = new ArrayList<>();
        open = false;
        doomed = false;
        watchFailed = false;
        bytes = 0;
        reports = 0;
    }

    /** Takes a command about transactions, or any command while one is open. */
    boolean handle(Command command, Request request) {
        switch (command) {
            case MULTI -> {
                requireClosed(command);
                open = true;
                client.send(client.writer().ok());
            }
            case WATCH -> {
                requireClosed(command);
                watch(new Watch(Single.keysOf(command, request)));
            }
            case EXEC -> {
                requireOpen(command);
                exec();
            }
            case DISCARD -> {
                requireOpen(command);
                clear();
                client.send(client.writer().ok());
            }
            default -> {
                if (open) {
                    queue(command, request.copy());
                } else {
                    clear(); // Only UNWATCH comes here.
                    client.send(client.writer().ok());
                }
            }
        }
        return true;
    }

    private void requireOpen(Command command) {
        if (!open) {
            throw new Refusal("ERR " + command.name() + " without MULTI");
        }
    }

    private void requireClosed(Command command) {
        if (open) {
            throw notInTransaction(command);
        }
    }

    private static Refusal notInTransaction(Command command) {
        return new Refusal("ERR Command '" + command.label() + "' not allowed inside a transaction");
    }

    private void count(int more) {
        int limit = client.limits().requestBytes();
        if (bytes + more + BYTES_A_COMMAND > limit) {
            throw new Refusal("ERR the transaction is larger than " + (limit >> 20) + " MiB, the limit");
        }
        bytes += more + BYTES_A_COMMAND;
    }

    private void watch(Watch watch) {
        // Until it is marked. A client that pipelines on past an error must not commit unguarded.
        boolean failedBefore = watchFailed;
        watchFailed = true;
        if (Single.slotOf(watch.keys()) == Single.SEVERAL_SLOTS) {
            throw client.crossSlot();
        }
        count(watch.bytes());
        Reply reply = new Reply(client, watch.bytes());
        client.hold();
        client.backend.router().submit(watch, client.routing, result -> {
            boolean marked = !new Frame(result).isError();
            if (marked) {
                watches.add(new Exec.Watched(watch, Watch.markIn(result)));
                watchFailed = failedBefore;
            }
            reply.complete(marked ? new RespWriter().ok().toArray() : result);
            client.release();
        });
    }

    private void queue(Command command, Request request) {
        if (Walks.COMMANDS.contains(command) || command == Command.HELLO) {
            throw notInTransaction(command);
        }
        boolean report = REPORTS.contains(command);
        if (report && ++reports > MOST_REPORTS) {
            throw new Refusal("ERR a transaction may have at most " + MOST_REPORTS
                    + " of INFO, CLUSTER, CLIENT, COMMAND and CONFIG");
        }
        count(request.end() + (report ? BYTES_A_REPORT : 0));
        if (Single.fits(command, request)) {
            Single single = new Single(command, request, client.isResp3());
            if (single.slot() == Single.SEVERAL_SLOTS) {
                throw client.crossSlot();
            }
            commands.add(single);
        }
        steps.add(new Step(command, request));
        client.send(client.writer().status("QUEUED"));
    }

    private void exec() {
        List<Step> queued = steps;
        Exec exec = new Exec(commands, watches, client.isResp3());
        long slots = Stream.concat(commands.stream(), watches.stream().map(Exec.Watched::watch))
                .mapToInt(job -> job.slot())
                .distinct()
                .count();
        boolean aborted = doomed;
        boolean unguarded = watchFailed;
        int size = (int) bytes;
        clear();
        if (aborted) {
            throw new Refusal(Errors.EXEC_ABORTED);
        } else if (slots > 1) {
            throw client.crossSlot();
        } else if (unguarded) {
            client.send(client.writer().nilArray());
        } else if (slots == 0) {
            client.send(merge(queued, List.of()));
        } else {
            Reply reply = new Reply(client, size);
            client.backend.router().submit(exec, client.routing, result -> {
                Frame frame = new Frame(result);
                boolean whole = queued.size() == exec.commands().size() || !frame.isArray();
                reply.complete(whole ? result : merge(queued, frame.items()));
            });
        }
    }

    /** Answers the commands that need no data, each in its place among the coordinator's replies. */
    private byte[] merge(List<Step> queued, List<Frame> replies) {
        RespWriter out = new RespWriter(new Bytes(), client.isResp3()).array(queued.size());
        Iterator<Frame> next = replies.iterator();
        for (Step step : queued) {
            if (Single.fits(step.command, step.request)) {
                next.next().addTo(out.bytes());
            } else if (step.command == Command.UNWATCH) {
                out.ok();
            } else if (out.bytes().size() > Exec.MAX_REPLY_BYTES) {
                out.error(Exec.REPLY_TOO_LARGE);
            } else {
                client.answerHere(step.command, step.request, out);
            }
        }
        return out.toArray();
    }
}
