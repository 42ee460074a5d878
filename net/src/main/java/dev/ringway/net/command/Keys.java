package dev.ringway.net.command;

import dev.ringway.net.resp.Request;
import java.util.stream.IntStream;

/** Where a command's keys stand among its arguments. */
public enum Keys {
    NONE(0, 0, 0),
    FIRST(1, 1, 1),
    /** After a subcommand. */
    SECOND(2, 2, 1),
    FIRST_TWO(1, 2, 1),
    ALL(1, -1, 1),
    ALL_BUT_FIRST(2, -1, 1),
    ALL_BUT_LAST(1, -2, 1),
    /** Each is followed by its value. */
    PAIRS(1, -1, 2),
    /** A count, then that many. */
    COUNTED(0, 0, 0),
    COUNTED_PAIRS(0, 0, 0),
    /** A script or a timeout, a count, then that many. */
    COUNTED_AFTER_ONE(0, 0, 0),
    /** A destination, a count, then that many. */
    FIRST_AND_COUNTED(1, 1, 1),
    /** A source, and a destination if there is a STORE option. */
    SORTED(1, 1, 1),
    AROUND_POINT(1, 1, 1),
    AROUND_MEMBER(1, 1, 1),
    /** The first half of what follows the word STREAMS. */
    STREAMS(0, 0, 0);

    // As COMMAND reports them. A negative last key counts from the end.
    final int first;
    final int last;
    final int step;

    Keys(int first, int last, int step) {
        this.first = first;
        this.last = last;
        this.step = step;
    }

    /** Returns whether the other arguments decide where the keys are. */
    public boolean areMovable() {
        return compareTo(COUNTED) >= 0;
    }

    /** Returns the arguments that are keys, in a request of valid arity. A count that is wrong gives none. */
    public int[] in(Request request) {
        return switch (this) {
            case NONE -> new int[0];
            case COUNTED -> counted(request, 1, 1);
            case COUNTED_PAIRS -> counted(request, 1, 2);
            case COUNTED_AFTER_ONE -> counted(request, 2, 1);
            case FIRST_AND_COUNTED ->
                IntStream.concat(IntStream.of(1), IntStream.of(counted(request, 2, 1)))
                        .toArray();
            case SORTED -> withDestination(request, 2);
            case AROUND_POINT -> withDestination(request, 6);
            case AROUND_MEMBER -> withDestination(request, 5);
            case STREAMS -> streams(request);
            default -> {
                int lastKey = last < 0 ? request.count() + last : Math.min(last, request.count() - 1);
                yield run(first, lastKey < first ? 0 : (lastKey - first) / step + 1, step);
            }
        };
    }

    private static int[] run(int first, int count, int step) {
        int[] keys = new int[count];
        for (int i = 0; i < count; i++) {
            keys[i] = first + i * step;
        }
        return keys;
    }

    private static int[] counted(Request request, int countAt, int step) {
        long count = request.integer(countAt).orElse(0);
        boolean fits = count > 0 && count <= (request.count() - countAt - 1) / step;
        return run(countAt + 1, fits ? (int) count : 0, step);
    }

    private static int[] withDestination(Request request, int firstOption) {
        int destination = 0;
        for (int i = firstOption; i < request.count() - 1; i++) {
            if (request.is(i, "store") || request.is(i, "storedist")) {
                destination = ++i;
            } else if (request.is(i, "by") || request.is(i, "get")) {
                i++;
            }
        }
        return destination == 0 ? new int[] {1} : new int[] {1, destination};
    }

    private static int[] streams(Request request) {
        for (int i = 1; i < request.count(); i++) {
            if (request.is(i, "streams")) {
                return run(i + 1, (request.count() - i - 1) / 2, 1);
            }
            if (request.is(i, "group")) {
                i += 2;
            }
        }
        return new int[0];
    }
}
