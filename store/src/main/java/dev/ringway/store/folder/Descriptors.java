package dev.ringway.store.folder;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** How a node shares out the files and sockets that it may have open. If RocksDB could not open a file, the node would stop. */
public record Descriptors(int limit) {
    /** The connections of Ringway's own commands that a node takes when it has its fill of clients. */
    public static final int TOOLS = 8;

    // The JVM's jars, the listeners, the logs, the map and its home, and the links to peers.
    private static final int OWN = 192;
    private static final int LEAST = 8;

    /** Returns the shares of this process's limit, which the JVM has raised as far as it may. */
    public static Descriptors ofProcess() {
        long limit = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : -1;
        return new Descriptors(limit < 0 ? Integer.MAX_VALUE : (int) Math.min(Integer.MAX_VALUE, limit));
    }

    /** Returns how many files RocksDB may keep open. */
    public int files() {
        return limit / 4;
    }

    /** Returns how many connections may be open that have yet to show whose they are. */
    public int unidentified() {
        return Math.max(LEAST, Math.min(1024, limit / 16));
    }

    /** Returns how many HTTP connections may be open on each of the two ports that take them. */
    public int http() {
        return Math.max(LEAST, Math.min(100, limit / 32));
    }

    /** Returns how many clients the rest allows. */
    public int clients() {
        return Math.max(LEAST, limit - OWN - files() - unidentified() - 2 * http() - TOOLS);
    }
}
