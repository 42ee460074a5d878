package dev.ringway.net.resp;

import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A view of one whole reply, for the few places that look inside one. */
public final class Frame {
    private final byte[] bytes;
    private final int start;
    private final int end;

    public Frame(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    public Frame(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public boolean isError() {
        return bytes[start] == '-' || bytes[start] == '!';
    }

    public boolean isNull() {
        return bytes[start] == '_' || ((bytes[start] == '$' || bytes[start] == '*') && bytes[start + 1] == '-');
    }

    public boolean isInteger() {
        return bytes[start] == ':';
    }

    public boolean isArray() {
        return (bytes[start] == '*' || bytes[start] == '~') && !isNull();
    }

    /** Returns the content of a string, an error or a number, with one character for each byte. */
    public String text() {
        boolean hasLength = !isNull() && "$=!".indexOf(bytes[start]) >= 0;
        return Bytes.text(bytes, hasLength ? afterFirstLine() : start + 1, end - 2);
    }

    /** Throws a {@link ProtocolException} unless the content is a whole number. */
    public long integer() {
        try {
            return Long.parseLong(text());
        } catch (NumberFormatException e) {
            throw new ProtocolException("the reply is not a number");
        }
    }

    /** Returns the items of an array or a set. Throws a {@link ProtocolException} for anything else. */
    public List<Frame> items() {
        if (!isArray()) {
            throw new ProtocolException("the reply is not an array");
        }
        List<Frame> items = new ArrayList<>();
        ReplyScanner scanner = new ReplyScanner();
        for (int at = afterFirstLine(); at < end; ) {
            int next = scanner.scan(bytes, at, end);
            items.add(new Frame(bytes, at, next));
            at = next;
        }
        return items;
    }

    private int afterFirstLine() {
        return Bytes.indexOf(bytes, start, end, '\n') + 1;
    }

    public void addTo(Bytes target) {
        target.add(bytes, start, end);
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(bytes, start, end);
    }
}
