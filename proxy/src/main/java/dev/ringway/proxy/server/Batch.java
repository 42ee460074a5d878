package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * The calls that a link has taken in this turn and not yet sent. A read may share an identical one if only reads have
 * come since. It never shares one that has been sent, whose value could be older than an acknowledged write.
 */
final class Batch {
    private static final int SLOTS = 256;

    private final List<Call> calls = new ArrayList<>();
    // The index of the last read of some key. Never cleared: an entry is only a guess, which the bytes confirm.
    private final int[] lastReads = new int[SLOTS];
    private int[] offsets = new int[64];
    private int firstRead;
    private int outputSize;

    int size() {
        return calls.size();
    }

    void add(Call call) {
        calls.add(call);
        firstRead = calls.size();
    }

    /** Adds the read to the output and returns true, unless it can share an earlier one. */
    boolean addRead(Call call, long position, byte[] frame, int from, int to, Bytes output) {
        int index = calls.size();
        if (output.size() != outputSize) {
            firstRead = index; // The earlier bytes have been handed on.
        }
        int slot = (int) ((position * 0x9E3779B97F4A7C15L) >>> 56);
        int twin = lastReads[slot];
        if (twin >= firstRead
                && twin < index
                && Arrays.equals(frame, from, to, output.array(), offsets[twin], offsets[twin + 1])) {
            share(twin, call);
            return false;
        }
        if (index + 1 >= offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * index + 2);
        }
        lastReads[slot] = index;
        offsets[index] = output.size();
        outputSize = output.add(frame, from, to).size();
        offsets[index + 1] = outputSize;
        calls.add(call);
        return true;
    }

    private void share(int index, Call call) {
        if (calls.get(index) instanceof Sharers sharers) {
            sharers.calls.add(call);
        } else {
            calls.set(index, new Sharers(new ArrayList<>(List.of(calls.get(index), call))));
        }
    }

    void moveTo(Queue<Call> sent) {
        for (int i = 0; i < calls.size(); i++) {
            sent.add(calls.get(i));
        }
        calls.clear();
        firstRead = 0;
    }

    private record Sharers(List<Call> calls) implements Call {
        @Override
        public void answered(byte[] bytes, int from, int to) {
            for (Call call : calls) {
                call.answered(bytes, from, to);
            }
        }

        @Override
        public void failed(String cause) {
            calls.forEach(call -> call.failed(cause));
        }
    }
}
