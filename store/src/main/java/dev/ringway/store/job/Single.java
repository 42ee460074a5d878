package dev.ringway.store.job;

import dev.ringway.datatypes.Keyspace;
import dev.ringway.datatypes.Meaning;
import dev.ringway.datatypes.Meanings;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.net.command.Command;
import dev.ringway.net.command.Commands;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.replication.operation.Transaction;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One command on named keys. */
public final class Single implements KeyedJob {
    /** The {@link #slot} of a command whose keys lie in several. It cannot run. */
    public static final int SEVERAL_SLOTS = -1;

    static final int TAG = 'S';
    private static final Map<Command, Meaning> MEANINGS = meanings();

    private final Command command;
    private final RequestArguments arguments;
    private final boolean resp3;
    private final List<byte[]> keys;
    private final int slot;
    private final Access access;

    /** Keeps the request, which has a valid arity and fills its array. It {@link #fits}. */
    public Single(Command command, Request request, boolean resp3) {
        this.command = command;
        this.resp3 = resp3;
        arguments = new RequestArguments(request);
        keys = keysOf(command, request);
        slot = slotOf(keys);
        access = !command.writes()
                ? Access.READ
                : Meanings.overwrites(command.label(), arguments) ? Access.OVERWRITE : Access.UPDATE;
    }

    private static Map<Command, Meaning> meanings() {
        Map<Command, Meaning> meanings = new EnumMap<>(Command.class);
        for (Command command : Command.values()) {
            Meaning meaning = Meanings.of(command.label());
            if (meaning != null) {
                meanings.put(command, meaning);
            }
        }
        return meanings;
    }

    public static boolean has(Command command) {
        return MEANINGS.containsKey(command);
    }

    /** Returns whether the store has the command, and the request names keys. One with a wrong count names none. */
    public static boolean fits(Command command, Request request) {
        return has(command) && (!command.keys().areMovable() || command.keys().in(request).length > 0);
    }

    public static List<byte[]> keysOf(Command command, Request request) {
        int[] places = command.keys().in(request);
        byte[][] keys = new byte[places.length][];
        for (int key = 0; key < keys.length; key++) {
            keys[key] = request.argument(places[key]);
        }
        return Arrays.asList(keys);
    }

    /** Returns the slot of some keys, or {@link #SEVERAL_SLOTS}. */
    public static int slotOf(List<byte[]> keys) {
        int slot = SlotTable.slotOf(keys.get(0));
        for (int key = 1; key < keys.size(); key++) {
            if (SlotTable.slotOf(keys.get(key)) != slot) {
                return SEVERAL_SLOTS;
            }
        }
        return slot;
    }

    static Single read(ByteReader in) {
        boolean resp3 = in.flag();
        byte[] frame = in.sized(0, Integer.MAX_VALUE);
        in.require(frame.length > 0 && frame[0] == '*', "a command is not an array");
        Request request;
        try {
            request = Request.parse(frame);
        } catch (ProtocolException | IllegalArgumentException e) {
            throw in.damaged("a command is malformed");
        }
        Command command = request.count() == 0 ? null : Commands.named(request, 0);
        if (command == null || !command.accepts(request) || !fits(command, request)) {
            throw in.damaged("a command is unknown");
        }
        Single single = new Single(command, request, resp3);
        in.require(single.slot != SEVERAL_SLOTS, "a command spans slots");
        return single;
    }

    @Override
    public void write(ByteWriter out) {
        writeBody(out.int8(TAG));
    }

    void writeBody(ByteWriter out) {
        out.flag(resp3).sized(arguments.request().bytes(), 0);
    }

    @Override
    public byte[] run(Transaction transaction, Workbench bench) {
        byte[] reply = run(transaction, bench, MAX_REPLY_BYTES).toArray();
        bench.scratch(); // Lets go of a large one.
        return reply;
    }

    /** Returns the reply in the bench's scratch space. */
    Bytes run(Transaction transaction, Workbench bench, int room) {
        RespWriter out = new RespWriter(bench.scratch(), resp3);
        try {
            Objects.requireNonNull(MEANINGS.get(command))
                    .apply(arguments, new Keyspace(transaction, bench.random), new RespAnswer(out, room));
        } catch (Refusal refusal) {
            out.bytes().clear();
            out.error(refusal.error());
        }
        return out.bytes();
    }

    @Override
    public List<byte[]> keys() {
        return keys;
    }

    @Override
    public int slot() {
        return slot;
    }

    @Override
    public Access access() {
        return access;
    }

    @Override
    public int bytes() {
        return arguments.request().bytes().length;
    }
}
