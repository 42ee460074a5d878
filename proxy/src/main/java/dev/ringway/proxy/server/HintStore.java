package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How hints lie on the servers, in one protocol. A hint says that a stand-in has the newest state of an ejected
 * server's key: a value, or none. Keys are text with one character for each byte. A stamp is a time in microseconds.
 */
public interface HintStore {
    /** After this long with no proxy at work, another program may have written to the owner. */
    Duration UNATTENDED = Duration.ofHours(1);

    /** How long an owner may have to remember which hints it has had. */
    Duration REMEMBERED = Duration.ofDays(30);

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

    /** Whose hints they are. Pools may share a stand-in, and a name may move to a new address. */
    record Owner(String pool, String name, String address) {}

    /** What this proxy knows of a key since its owner was ejected. */
    enum Memory {
        NOT_WRITTEN,
        BEING_WRITTEN,
        WRITTEN,
        /** It has written more keys than it can remember. */
        UNKNOWN
    }

    /**
     * A request for keys of one ejected server.
     *
     * @param memory of the first key
     * @param trustedSince hints with an older stamp are taken to be absent
     * @param requests how many the frame holds; several are one transaction
     * @param mayMiss whether the proxy can answer it for a key that is absent
     */
    record Visit(
            Owner owner,
            Map<String, Use> keys,
            Memory memory,
            long trustedSince,
            Bytes frame,
            int requests,
            boolean mayMiss) {}

    /** Exactly one method runs, as for a {@link Call}. */
    interface Outcome {
        /** {@code stamp} is that of the hints that it has left, or 0 if it has left none. */
        void answered(byte[] reply, long stamp);

        /** The request has had no effect. {@code absent} says that this is for want of a hint. */
        void refused(String cause, boolean absent);

        void failed(String cause);
    }

    /** Returns why a server cannot stand in. */
    Optional<String> objection(Control standIn) throws IOException;

    /** Returns whether a visit may have several keys. */
    boolean visitsSeveralKeys();

    /** Runs a request on a stand-in. Its keys are absent there unless they have hints, and each write leaves one. */
    void send(Link standIn, Visit visit, Outcome outcome);

    /** Returns the request that asks a server whether it has hints for another. */
    byte[] askForHints(Owner owner);

    boolean hasHints(byte[] reply);

    /** Returns the request that tells a stand-in that a proxy still keeps others from the owner, if it needs one. */
    byte @Nullable [] attend(Owner owner);

    /** Copies hints to the owner, but not over later writes. Other proxies may do so too, and go on writing. */
    void deliver(Delivery delivery) throws IOException;

    /** Returns the stamp of the last hint that the owner has had from each stand-in, where it keeps that. */
    Map<String, Long> lastHanded(Control owner) throws IOException;

    /**
     * Deletes keys that clients have replaced, unless their hints have been handed back.
     *
     * @param lost whether the stand-in is known not to have those hints
     */
    void erase(Control owner, String standIn, Map<String, Long> stamps, boolean lost) throws IOException;

    /** Returns what keeps a stand-in's present hints from overwriting an owner that serves early, if anything. */
    byte @Nullable [] earlyMark(String standIn);

    /**
     * Returns what does so for one key that is being written, if anything.
     *
     * @param forced whether it must work on a server that is out of memory
     */
    byte @Nullable [] earlyWrite(String standIn, byte[] key, boolean replaces, boolean forced);

    /** Removes the hints up to a stamp, once the owner serves. Returns whether a snapshot could bring them back. */
    boolean tidyStandIn(Delivery delivery, long lastHanded) throws IOException;

    /** Removes the owner's records. {@code remember} says that spent hints, or a proxy that wrote some, may return. */
    void tidyOwner(Control owner, List<String> standIns, boolean remember) throws IOException;
}
