package dev.ringway.membership;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.ThreadLocalRandom;

/** Names for this process, as a history and a list of processes show them. */
public final class ThisProcess {
    private static final String HOST = findHost();

    private ThisProcess() {}

    public static String host() {
        return HOST;
    }

    /** Returns {@code user@host}. */
    static String author() {
        return System.getProperty("user.name") + "@" + HOST;
    }

    /** Returns a new name to register under. Containers may share a host's name and a process id, so it has more. */
    public static String uniqueName() {
        return HOST + "/" + ProcessHandle.current().pid() + "/"
                + Integer.toHexString(ThreadLocalRandom.current().nextInt(1 << 20, 1 << 24));
    }

    private static String findHost() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return System.getenv().getOrDefault("HOSTNAME", "localhost");
        }
    }
}
