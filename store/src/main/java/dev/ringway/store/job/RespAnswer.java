package dev.ringway.store.job;

import dev.ringway.datatypes.Answer;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.net.resp.RespWriter;
import org.jspecify.annotations.Nullable;

/** Writes a command's reply in RESP, and refuses strings past {@code room} bytes. */
record RespAnswer(RespWriter out, int room) implements Answer {
    @Override
    public void status(String text) {
        out.status(text);
    }

    @Override
    public void integer(long number) {
        out.integer(number);
    }

    @Override
    public void bulk(byte[] bytes, int from, int to) {
        requireRoom(to - from);
        out.bulk(bytes, from, to);
    }

    @Override
    public void bulk(@Nullable String text) {
        if (text == null) {
            out.nil();
        } else {
            requireRoom(text.length());
            out.bulk(text);
        }
    }

    private void requireRoom(int length) {
        if (length > room - out.bytes().size()) {
            throw new Refusal(Job.REPLY_TOO_LARGE);
        }
    }

    @Override
    public void array(int items) {
        out.array(items);
    }

    @Override
    public void map(int pairs) {
        out.map(pairs);
    }

    @Override
    public void pairs(int pairs) {
        out.array(out.isResp3() ? pairs : 2 * pairs);
    }

    @Override
    public void pair() {
        if (out.isResp3()) {
            out.array(2);
        }
    }
}
