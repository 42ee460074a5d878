package dev.ringway.store.engine;

import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log of exceptions that failed one command and left the node sound. */
public final class Faults {
    private static final Logger LOG = LoggerFactory.getLogger(Faults.class);
    private static final int PLACES_SHOWN = 5;

    private Faults() {}

    /** Writes one line. An exception's message is left out, since it may quote a client's data. */
    public static void log(Throwable fault) {
        if (fault instanceof OutOfMemoryError || fault.getCause() instanceof OutOfMemoryError) {
            LOG.warn("a command failed for lack of memory; allow more with -Xmx in RINGWAY_JAVA_OPTS");
        } else {
            StackTraceElement[] trace = fault.getStackTrace();
            LOG.error(
                    "a fault in Ringway failed a command; please report it: {} at {}",
                    fault.getClass().getName(),
                    Arrays.asList(trace).subList(0, Math.min(PLACES_SHOWN, trace.length)));
        }
    }
}
