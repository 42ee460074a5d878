package dev.ringway.proxy;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Netty's leak detector, keeping what it finds so that a test can fail on it. The pom names it. */
public final class Leaks<T> extends ResourceLeakDetector<T> {
    private static final Queue<String> FOUND = new ConcurrentLinkedQueue<>();

    public Leaks(Class<?> type, int interval) {
        super(type, interval);
    }

    /** Netty looks for this constructor too. */
    public Leaks(Class<?> type, int interval, long unused) {
        this(type, interval);
    }

    /** Returns the leaks found since the last call. */
    static List<String> take() {
        System.gc();
        ByteBufAllocator.DEFAULT.directBuffer().release();
        List<String> found = new ArrayList<>();
        for (String leak; (leak = FOUND.poll()) != null; ) {
            found.add(leak);
        }
        return found;
    }

    @Override
    protected boolean needReport() {
        return true;
    }

    @Override
    protected void reportTracedLeak(String type, String records) {
        FOUND.add(type + records);
    }
}
