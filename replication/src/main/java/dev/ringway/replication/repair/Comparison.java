package dev.ringway.replication.repair;

import dev.ringway.replication.coordinator.Mend;
import dev.ringway.replication.coordinator.Request;
import dev.ringway.replication.coordinator.Tenure;
import dev.ringway.replication.data.Digest;
import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.Sighting;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.peer.Peer;
import dev.ringway.replication.replica.Chunk;
import dev.ringway.replication.replica.Disk;
import dev.ringway.replication.replica.Summary;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the coordinator's copy of a slot with one replica's, and mends every key that differs.
 *
 * <p>The slot is walked in chunks, each the root of a Merkle tree over hash ranges. Only ranges whose digests differ
 * are opened, so the traffic is one digest a chunk and otherwise in proportion to the difference. Nothing of the trees
 * is stored, which keeps writes free of lookups. A handover that changes coordinator skips what is already equal.
 */
final class Comparison implements Chore {
    private static final int MAX_REPAIR_BACKLOG = 4 << 20;
    private static final int MAX_MENDING_BYTES = 256 << 10;

    // What a step costs besides its bytes: a seek and a message.
    private static final int STEP_BYTES = 256;

    private final Tenure tenure;
    private final int position;
    private final Peer peer;
    private final int outages;
    private final int chunkRecords;
    private final IntConsumer onMended;
    private final Runnable onFinished;
    private final Deque<Unopened> ranges = new ArrayDeque<>(1);
    private final Queue<Body.Listed> differences = new ArrayDeque<>(1);
    private @Nullable Question question;
    private int mending;
    private boolean finished;

    /** {@code onMended} gets the bytes of each record that was sent. */
    Comparison(Tenure tenure, int position, IntConsumer onMended, Runnable onFinished) {
        this.tenure = tenure;
        this.position = position;
        this.onMended = onMended;
        this.onFinished = onFinished;
        peer = tenure.group().peer(position);
        outages = peer.outages();
        chunkRecords = tenure.context().settings().repair().chunkRecords();
        ranges.push(new Unopened(HashRange.ALL, false));
    }

    static boolean hasRoom(Peer peer) {
        return peer.repairBacklog() < MAX_REPAIR_BACKLOG;
    }

    @Override
    public boolean isOver() {
        return finished || !tenure.isServing() || wasCutOff();
    }

    /** Returns whether the replica went down before it was finished. */
    boolean wasCutOff() {
        return !finished && peer.outages() != outages;
    }

    @Override
    public boolean isReady() {
        if (question != null) {
            return question.answer != null;
        }
        return mending == 0 && (differences.isEmpty() || isReadyToSend());
    }

    private boolean isCopy() {
        return tenure.group().isJoining(position);
    }

    @Override
    public long step(long allowance) {
        try {
            return compare(allowance);
        } catch (Disk.NoMemoryToRead e) {
            tenure.retireSoon();
            return allowance;
        }
    }

    private long compare(long allowance) {
        long read = question == null ? 0 : examine(question);
        question = null;
        long sent = mend(Math.min(allowance, MAX_MENDING_BYTES));
        if (mending == 0 && differences.isEmpty()) {
            if (ranges.isEmpty()) {
                finished = true;
                tenure.context().counters().increment(Counter.COMPARISONS);
                onFinished.run();
            } else {
                read += ask(ranges.pop());
            }
        }
        // A handover's throttle is set in bytes moved, and what it reads is nearly all moved.
        return sent + (isCopy() ? read / 32 : read);
    }

    private long ask(Unopened next) {
        Summary summary = next.range.equals(HashRange.ALL) ? tenure.keys().summary() : null;
        long read = STEP_BYTES;
        Body.Compare compare;
        if (summary != null) {
            compare = new Body.Compare(next.range, summary.digest(), summary.records());
        } else {
            Chunk chunk = readOwn(next.range, chunkRecords);
            read += chunk.bytes();
            // Claiming to have no records gets a listing in place of digests.
            compare = new Body.Compare(
                    chunk.range(),
                    Digest.of(chunk.rows()),
                    next.list ? 0 : chunk.rows().size());
        }
        question = new Question(compare);
        tenure.context().requests().send(question, 1 << position);
        return read;
    }

    private Chunk readOwn(HashRange range, int maxRecords) {
        Chunk chunk = tenure.keys().read(range, maxRecords);
        postpone(chunk.range().to(), range.to());
        return chunk;
    }

    private void postpone(long from, long to) {
        if (from < to) {
            ranges.push(new Unopened(new HashRange(from, to), false));
        }
    }

    private long examine(Question answered) {
        long askedTo = answered.compare.range().to();
        if (answered.answer instanceof Body.Listing listing) {
            postpone(listing.range().to(), askedTo);
            Chunk own = readOwn(listing.range(), 2 * chunkRecords);
            collect(own, listing.keys(), answered.asked());
            return own.bytes();
        } else if (answered.answer instanceof Body.Split split) {
            postpone(split.range().to(), askedTo);
            Chunk own = tenure.keys().read(split.range(), 2 * chunkRecords);
            open(own, split);
            return own.bytes();
        }
        return 0;
    }

    private void open(Chunk own, Body.Split theirs) {
        List<Digest> children = own.children();
        List<Unopened> differing = IntStream.range(0, HashRange.FANOUT)
                .filter(child -> !children.get(child).equals(theirs.children().get(child)))
                .mapToObj(child -> new Unopened(theirs.range().child(child), false))
                .toList();
        if (!own.range().equals(theirs.range()) || 4 * differing.size() > 3 * HashRange.FANOUT) {
            ranges.push(new Unopened(theirs.range(), true));
        } else {
            differing.forEach(ranges::push);
        }
    }

    private void collect(Chunk own, List<Body.Listed> listed, Version asked) {
        Map<Key, Body.Listed> theirs = new LinkedHashMap<>();
        listed.stream()
                .filter(item -> item.key().hash() < own.range().to())
                .forEach(item -> theirs.put(item.key(), item));
        for (Row row : own.rows()) {
            Body.Listed item = theirs.remove(row.key());
            Sighting seen = item == null ? Sighting.NOTHING : item.sighting();
            Version version = row.record().version();
            // What was stamped after the question differs for that reason alone, and travels by itself.
            boolean overtaken = version.isAbove(asked) && !tenure.keys().isPending(row.key());
            if (!version.equals(seen.version()) && !overtaken) {
                differences.add(new Body.Listed(row.key(), seen, Math.max(row.size(), item == null ? 0 : item.size())));
            }
        }
        differences.addAll(theirs.values());
    }

    private long mend(long allowance) {
        long bytes = 0;
        while (!differences.isEmpty() && bytes < allowance && isReadyToSend()) {
            Body.Listed difference = differences.remove();
            bytes += difference.size();
            mending++;
            new Mend(tenure, difference.key(), position, difference.sighting(), this::mended).start();
        }
        return bytes;
    }

    private boolean isReadyToSend() {
        return hasRoom(peer) && !(isCopy() && peer.isFull());
    }

    private void mended(int sentBytes) {
        mending--;
        if (sentBytes > 0) {
            onMended.accept(sentBytes);
        }
    }

    /** A range still to compare. {@code list} says that most of it differs. */
    private record Unopened(HashRange range, boolean list) {}

    private final class Question extends Request {
        final Body.Compare compare;

        Body.@Nullable Reply answer;

        Question(Body.Compare compare) {
            super(tenure);
            this.compare = compare;
        }

        Version asked() {
            return new Version(tenure.term(), id());
        }

        @Override
        protected Body.Fenced body() {
            return compare;
        }

        @Override
        protected boolean isLive() {
            return !isOver();
        }

        @Override
        protected void onReply(int from, Body.Reply reply) {
            answer = reply;
        }

        @Override
        protected boolean onTimeout() {
            return true;
        }
    }
}
