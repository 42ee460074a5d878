package dev.ringway.proxy.server;

import dev.ringway.proxy.config.PoolConfig;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The little that the proxy itself says and understands in one protocol. Each request here gets one reply. */
public interface Dialect {
    /** Finds the end of each reply on one connection, or returns -1 until more of it has come. */
    interface Framer {
        int scan(byte[] bytes, int from, int to);
    }

    Framer newFramer();

    /** Returns the requests that open a connection. There is at least one. */
    List<byte[]> greeting(PoolConfig.Connecting settings, boolean resp3);

    /** Checks the replies to a greeting, and throws if the server cannot be used. */
    Identity identity(List<byte[]> replies) throws IOException;

    /** Returns whether a first reply says that the server is well, but takes no more connections. */
    boolean isCrowded(byte[] reply);

    /** Returns null if a server restarts empty, or with exactly what it had. */
    @Nullable
    Rollbacks rollbacks();

    byte[] ping();

    NoticeStore notices();

    HintStore hints();

    byte[] delete(byte[] key);

    /** Returns the request that shortens a key's life, or null if each write must carry that itself. */
    byte @Nullable [] shortenLife(byte[] key, int seconds);

    boolean isError(byte[] bytes, int from, int to);

    /** Returns an error for a client. */
    byte[] error(String message);

    /** Offers every key that is on the server throughout to the sweep, and deletes those that it dooms. */
    void sweep(Control control, Sweep sweep) throws IOException;

    /** Returns harmless requests that a server refuses if it could not be swept. */
    List<byte[]> sweepTrial();
}
