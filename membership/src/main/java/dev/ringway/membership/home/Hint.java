package dev.ringway.membership.home;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A watcher's callback, as a home runs it. Whatever it throws is logged, so that this watch and the others go on. */
public final class Hint implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Hint.class);

    private final Runnable callback;

    public Hint(Runnable callback) {
        this.callback = callback;
    }

    @Override
    public void run() {
        try {
            callback.run();
        } catch (Throwable e) {
            LOG.error("A watcher of the map failed", e);
        }
    }
}
