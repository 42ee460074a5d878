package dev.ringway.net.resp;

import dev.ringway.net.wire.Bytes;

/**
 * Writes frames. The types that only RESP3 has take the form that Redis gives them in RESP2. After the head of an
 * array, a set or a map, write its items. Text is one byte a character.
 */
public final class RespWriter {
    private final Bytes bytes;
    private final boolean resp3;

    /** Writes RESP2 into new bytes. */
    public RespWriter() {
        this(new Bytes(), false);
    }

    public RespWriter(Bytes bytes, boolean resp3) {
        this.bytes = bytes;
        this.resp3 = resp3;
    }

    public RespWriter ok() {
        return status("OK");
    }

    public RespWriter status(String text) {
        bytes.add('+').add(text).endLine();
        return this;
    }

    /** {@code message} starts with its code, such as {@code ERR}. It may quote a client, so it is kept to one line. */
    public RespWriter error(String message) {
        bytes.add('-').add(message.replace('\r', ' ').replace('\n', ' ')).endLine();
        return this;
    }

    public RespWriter integer(long number) {
        return head(':', number);
    }

    public RespWriter bulk(byte[] value) {
        return bulk(value, 0, value.length);
    }

    public RespWriter bulk(byte[] value, int from, int to) {
        head('$', to - from).bytes.add(value, from, to).endLine();
        return this;
    }

    public RespWriter bulk(String text) {
        head('$', text.length()).bytes.add(text).endLine();
        return this;
    }

    /** Writes an array of bulk strings, which is also the form of a request. */
    public RespWriter bulks(String... texts) {
        array(texts.length);
        for (String text : texts) {
            bulk(text);
        }
        return this;
    }

    /** Writes text for people, as {@code INFO} does. */
    public RespWriter verbatim(String text) {
        if (!resp3) {
            return bulk(text);
        }
        head('=', text.length() + 4L).bytes.add("txt:").add(text).endLine();
        return this;
    }

    /** Writes a floating-point number that the caller has formatted. */
    public RespWriter decimal(String number) {
        if (!resp3) {
            return bulk(number);
        }
        bytes.add(',').add(number).endLine();
        return this;
    }

    public RespWriter nil() {
        bytes.add(resp3 ? "_\r\n" : "$-1\r\n");
        return this;
    }

    public RespWriter nilArray() {
        bytes.add(resp3 ? "_\r\n" : "*-1\r\n");
        return this;
    }

    public RespWriter array(int items) {
        return head('*', items);
    }

    public RespWriter set(int items) {
        return head(resp3 ? '~' : '*', items);
    }

    public RespWriter map(int pairs) {
        return resp3 ? head('%', pairs) : head('*', 2L * pairs);
    }

    private RespWriter head(char type, long number) {
        bytes.add(type).addDecimal(number).endLine();
        return this;
    }

    public boolean isResp3() {
        return resp3;
    }

    public Bytes bytes() {
        return bytes;
    }

    public byte[] toArray() {
        return bytes.toArray();
    }
}
