package dev.ringway.cli.proxy;

import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;

/** Closes what a test has opened, the newest first. */
abstract class ClosingTest {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    final <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    final void disown(AutoCloseable resource) {
        opened.remove(resource);
    }

    @AfterEach
    final void closeOpened() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
