package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.notice.Entry;
import java.util.List;
import java.util.regex.Pattern;

/** The keys that the proxy keeps on the servers. Clients do not see them. Each name holds its format's version. */
public final class OwnKeys {
    /** On a cache's server: the run of the server that its keys belong to. */
    public static final String RUN = "ringway:run:1";
    /** On a stand-in, followed by a server's name: the list of that server's hints. */
    public static final String HINTS = "ringway:hints:1:";
    /** On a stand-in, followed by a server's name: whose hints those are, and when a proxy last attended to them. */
    public static final String ABOUT = "ringway:about:1:";
    /** On a stand-in: the start of the name of a hinted value. */
    public static final String HINT = "ringway:hint:1:";
    /** On a stand-in, only within a transaction: the start of the name of a key that has made way. */
    public static final String ASIDE = "ringway:aside:1:";
    /** On a server that has returned: the last hint that it has had from each stand-in. */
    public static final String HANDED = "ringway:handed:1";
    /** On a server that serves before it has had all its hints: what has been written there since. */
    public static final String WRITTEN = "ringway:written:1";
    /** Those that can exist while all servers are up. */
    public static final List<String> LASTING = List.of(Entry.KEY, RUN, HANDED, WRITTEN);

    private static final Pattern NAME = Pattern.compile(
            String.join("|", LASTING) + "|(" + String.join("|", HINTS, ABOUT, HINT, ASIDE, WRITTEN + ":") + ").*",
            Pattern.DOTALL);

    private OwnKeys() {}

    public static boolean contains(byte[] key) {
        return Bytes.startsWith(key, 0, key.length, "ringway:")
                && NAME.matcher(Bytes.text(key, 0, key.length)).matches();
    }
}
