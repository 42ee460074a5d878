package dev.ringway.proxy.redis;

import dev.ringway.net.frontend.InfoWriter;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.proxy.route.Plan;
import org.jspecify.annotations.Nullable;

/** The plan for {@code INFO}. Only its keyspace needs the servers, and that is left out unless they all answer. */
final class InfoPlan {
    // Clients send INFO as they connect, and a hung server must not keep them from the others.
    private static final long PATIENCE_MILLIS = 500;

    private InfoPlan() {}

    /** Fills an empty plan and returns it, or returns null if the client must wait. */
    static @Nullable Plan fill(Plan plan, InfoWriter info, boolean resp3) {
        if (!info.wants(InfoWriter.KEYSPACE) || plan.hasSpentHints()) {
            return plan.merging(out -> new RespWriter(out, resp3).verbatim(info.text()));
        }
        KeyCount count = KeyCount.ask(plan);
        return count == null
                ? null
                : plan.within(PATIENCE_MILLIS).merging(out -> {
                    if (count.failure().isEmpty()) {
                        info.addKeys(count.total());
                    }
                    new RespWriter(out, resp3).verbatim(info.text());
                });
    }
}
