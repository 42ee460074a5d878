package dev.ringway.store.route;

import dev.ringway.net.resp.RespWriter;
import dev.ringway.replication.host.Resources;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Outcome;

/**
 * The errors for jobs that were not done. Clients resend after {@code TRYAGAIN}, {@code CLUSTERDOWN} and {@code MOVED},
 * so those are only for a job that has had no effect.
 */
public final class Failures {
    public static final String UNKNOWN = "ERR outcome unknown: the write may or may not have taken effect";

    private Failures() {}

    static byte[] of(Outcome outcome, int slot) {
        return error(
                switch (outcome) {
                    case UNKNOWN -> UNKNOWN;
                    case MOVED, INTERRUPTED -> "TRYAGAIN slot " + slot + " changed its coordinator";
                    case UNAVAILABLE -> "CLUSTERDOWN slot " + slot + " is down: most of its replicas do not answer";
                    case OVERLOADED -> "TRYAGAIN the node is overloaded";
                    case DISK_FULL -> "ERR the disk of a replica of slot " + slot + " is full; deletes still work";
                    case TOO_LARGE ->
                        "ERR too large: a key may have " + (Operation.MAX_KEY_BYTES >> 10)
                                + " KiB, and a command or a transaction may write " + (Operation.MAX_WRITE_BYTES >> 20)
                                + " MiB, name "
                                + Resources.maxKeys(Runtime.getRuntime().maxMemory())
                                + " keys of one slot, and run for half a second";
                    case FAULT ->
                        "ERR the command failed on the coordinator of slot " + slot
                                + " and had no effect; that node's log has the cause";
                    case DONE -> throw new IllegalArgumentException("the job was done");
                });
    }

    public static byte[] error(String message) {
        return new RespWriter().error(message).toArray();
    }
}
