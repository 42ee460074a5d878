package dev.ringway.proxy.server;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Awaits the replies to several requests in a row. If any fails, so does the last. */
final class Series implements Call {
    private final List<byte[]> replies = new ArrayList<>();
    private final Consumer<String> failed;
    private final Consumer<List<byte[]>> answered;
    private int due;

    Series(int count, Consumer<String> failed, Consumer<List<byte[]>> answered) {
        this.failed = failed;
        this.answered = answered;
        due = count;
    }

    @Override
    public void answered(byte[] bytes, int from, int to) {
        replies.add(Arrays.copyOfRange(bytes, from, to));
        if (--due == 0) {
            answered.accept(replies);
        }
    }

    @Override
    public void failed(String cause) {
        if (--due == 0) {
            failed.accept(cause);
        }
    }
}
