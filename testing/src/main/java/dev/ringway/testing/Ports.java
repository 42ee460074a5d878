package dev.ringway.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Finds free loopback ports. They lie below the kernel's own range, so no outgoing connection takes one first. */
public final class Ports {
    private static final int LOWEST = 10_000;
    private static final int COUNT = 12_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    public static int free() {
        return freeRun(1);
    }

    /** Returns the first of {@code length} free ports in a row. */
    public static int freeRun(int length) {
        for (int tried = 0; tried < COUNT; tried++) {
            int first = LOWEST + NEXT.getAndAdd(length) % COUNT;
            if (IntStream.range(first, first + length).allMatch(Ports::isFree)) {
                return first;
            }
        }
        throw new IllegalStateException("no free ports");
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
