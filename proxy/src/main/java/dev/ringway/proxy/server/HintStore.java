package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How hints lie on the servers, in one protocol. A hint says that a stand-in has the newest state of an ejected
 * server's key: a value, or none. Keys are text with one character for each byte. A stamp is a time in microseconds.
 */
public interface HintStore {
    /** After this long with no proxy at work, another program may have written to the owner. */
    Duration UNATTENDED = Duration.ofHours(1);

    /** How long a server may have to remember the hints that it was given. */
    Duration REMEMBERED = Duration.ofDays(1);

    String BUILDS_ON_UNKNOWN = "its stand-in takes only writes that replace or delete a whole key";
    String FULL = "its stand-in holds as many of its keys as it can; bring it back, or take it out of the pool";

    /** What a request first does with a key. */
    enum Use {
        READ,
        /** Builds on its value, so the stand-in must have a hint. */
        CHANGE,
        /** Replaces or deletes it, and cannot fail once it runs. */
        REPLACE
    }

    /**
     * A request for keys of one ejected server.
     *
     * @param trustedSince hints with an older stamp are taken to be absent
     * @param requests how many the frame holds; several are one transaction
     */
    record Visit(String owner, Map<String, Use> keys, long trustedSince, Bytes frame, int requests) {}

    /** Exactly one method runs, as for a {@link Call}. */
    interface Outcome {
        void answered(byte[] reply, long stamp);

        /** The request has had no effect that anyone will see. */
        void refused(String cause);

        void failed(String cause);
    }

    /** Returns whether a visit may have several keys. */
    boolean visitsSeveralKeys();

    /** Runs a request on a stand-in. Its keys are absent there unless they have hints, and each write leaves one. */
    void send(Link standIn, Visit visit, Outcome outcome);

    /** Returns the request that asks a server whether it has hints for another. */
    byte[] askForHints(String owner);

    boolean hasHints(byte[] reply);

    /** Hands hints back, but not over later writes. Other proxies may do so at the same time, and go on writing. */
    void deliver(Delivery delivery) throws IOException;

    /** Deletes keys that clients have replaced, unless the hints with those stamps have been handed back. */
    void erase(Control owner, Map<String, Long> stamps) throws IOException;

    /** Returns what keeps the hints that exist now from overwriting an owner that serves early, if anything. */
    byte @Nullable [] earlyMark();

    /** Returns what does so for one key, and goes before each write of it, if anything. */
    byte @Nullable [] beforeEarlyWrite(byte[] key);

    /** Removes what is left on a stand-in once all proxies have handed their hints back. */
    void tidyStandIn(Control standIn, String owner) throws IOException;

    /** The same for the owner. {@code remember} says that a proxy which was taken for gone may yet {@link #erase}. */
    void tidyOwner(Control owner, boolean remember) throws IOException;
}
