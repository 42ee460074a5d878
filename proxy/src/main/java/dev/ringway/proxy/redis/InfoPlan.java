package dev.ringway.proxy.redis;

import dev.ringway.net.frontend.InfoWriter;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.proxy.route.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plan for {@code INFO}. Only its keyspace needs the servers, and that is left out unless they all answer. */
final class InfoPlan {
    private static final byte[] DBSIZE = new RespWriter().bulks("DBSIZE").toArray();

    private InfoPlan() {}

    /** Fills an empty plan and returns it, or returns null if the client must wait. */
    static @Nullable Plan fill(Plan plan, InfoWriter info, boolean resp3) {
        if (info.wants(InfoWriter.KEYSPACE) && !plan.addEverywhere(DBSIZE)) {
            return null;
        }
        return plan.merging(out -> {
            List<Frame> sizes =
                    plan.parts().stream().map(part -> new Frame(part.reply())).toList();
            if (sizes.stream().allMatch(Frame::isInteger)) {
                info.addKeys(sizes.stream().mapToLong(Frame::integer).sum());
            }
            new RespWriter(out, resp3).verbatim(info.text());
        });
    }
}
