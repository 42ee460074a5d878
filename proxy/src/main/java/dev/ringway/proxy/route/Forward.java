package dev.ringway.proxy.route;

import dev.ringway.net.frontend.Reply;
import dev.ringway.proxy.server.Call;
import dev.ringway.proxy.server.Server;
import org.jspecify.annotations.Nullable;

/** The usual request: one key, one server, and a reply that is passed on as it is. It is all that one allocates. */
public class Forward extends Reply implements Call {
    static final byte[] NOTHING = {};

    final Dispatcher dispatcher;
    private final Routes routes;
    private final Server server;
    private final byte @Nullable [] written;
    private final byte @Nullable [] miss;
    private @Nullable Silence silence;

    Forward(Dispatcher dispatcher, Server server, int size, byte @Nullable [] written, byte @Nullable [] miss) {
        super(dispatcher.client, size);
        this.dispatcher = dispatcher;
        this.server = server;
        this.written = written;
        this.miss = miss;
        routes = dispatcher.routes();
        routes.count(dispatcher.client.loop(), 1);
    }

    public final void setSilence(@Nullable Silence silence) {
        this.silence = silence;
    }

    @Override
    public void answered(byte[] bytes, int from, int to) {
        if (written != null) {
            dispatcher.routing.leases.written(written);
        }
        finish(bytes, from, to);
    }

    @Override
    public final void failed(String cause) {
        if (written != null) {
            server.health().owe(written);
        }
        byte[] reply = dispatcher.failure(written == null ? cause : Dispatcher.unknownOutcome(cause), miss, false);
        finish(reply, 0, reply.length);
    }

    private void finish(byte[] bytes, int from, int to) {
        routes.count(dispatcher.client.loop(), -1);
        complete(bytes, from, silence != null && silence.hides(bytes, from, to) ? from : to);
    }
}
