package dev.ringway.net.resp;

import dev.ringway.net.wire.Bytes;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * A command and its arguments, as a view of the bytes that hold them. Argument 0 is the command's name. The frame is
 * always an array of bulk strings that a Redis server accepts, even if the client sent an inline command.
 *
 * <p>A {@link RequestScanner} reuses its request and its caller reuses the bytes, so {@link #copy} one to keep it.
 */
public final class Request {
    byte[] bytes = {};
    int start;
    int end;
    int count;
    // The start and end of each argument, counted from the start of the frame.
    int[] bounds = new int[16];

    Request() {}

    public static Request of(byte[]... arguments) {
        RespWriter writer = new RespWriter().array(arguments.length);
        for (byte[] argument : arguments) {
            writer.bulk(argument);
        }
        return parse(writer.toArray());
    }

    public static Request of(String... arguments) {
        return parse(new RespWriter().bulks(arguments).toArray());
    }

    /** Returns a view of one whole frame. */
    public static Request parse(byte[] frame) {
        RequestScanner scanner = new RequestScanner();
        if (scanner.scan(frame, 0, frame.length, Integer.MAX_VALUE) != frame.length) {
            throw new IllegalArgumentException("not one whole frame");
        }
        return scanner.request();
    }

    /** Returns the array that the frame lies in. */
    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** Returns the number of arguments, the command's name included. */
    public int count() {
        return count;
    }

    public int start(int argument) {
        return start + bounds[2 * argument];
    }

    public int end(int argument) {
        return start + bounds[2 * argument + 1];
    }

    public int length(int argument) {
        return bounds[2 * argument + 1] - bounds[2 * argument];
    }

    /** Returns a copy of an argument. */
    public byte[] argument(int argument) {
        return Arrays.copyOfRange(bytes, start(argument), end(argument));
    }

    /** Returns an argument with one character for each byte. */
    public String text(int argument) {
        return Bytes.text(bytes, start(argument), end(argument));
    }

    /** Returns at most the first 128 bytes of an argument, for a message. */
    public String excerpt(int argument) {
        return Bytes.text(bytes, start(argument), start(argument) + Math.min(128, length(argument)));
    }

    /** Returns whether there is such an argument and it is {@code word} in any case. The word is in lower case. */
    public boolean is(int argument, String word) {
        if (argument >= count || length(argument) != word.length()) {
            return false;
        }
        for (int i = 0, at = start(argument); i < word.length(); i++) {
            int letter = bytes[at + i];
            if ((letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Reads an argument as Redis reads an integer: no plus sign, no spaces, no leading zeros. */
    public OptionalLong integer(int argument) {
        try {
            String text = excerpt(argument);
            long number = Long.parseLong(text);
            return Long.toString(number).equals(text) ? OptionalLong.of(number) : OptionalLong.empty();
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }

    /** Adds the arguments from {@code from} up to {@code to} as they were framed. {@code from} is 1 or more. */
    public void addArgumentsTo(Bytes target, int from, int to) {
        target.add(bytes, end(from - 1) + 2, end(to - 1) + 2);
    }

    /** Returns an equal request that shares nothing with this one. */
    public Request copy() {
        Request copy = new Request();
        copy.bytes = Arrays.copyOfRange(bytes, start, end);
        copy.end = end - start;
        copy.count = count;
        copy.bounds = Arrays.copyOf(bounds, 2 * count);
        return copy;
    }
}
