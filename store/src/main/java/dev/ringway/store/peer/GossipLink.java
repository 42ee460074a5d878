package dev.ringway.store.peer;

import dev.ringway.membership.gossip.Link;
import dev.ringway.net.transport.Loop;
import java.util.function.Consumer;

/** Carries gossip on the peers' own links, so that it shares their secret and their TLS. Thread-safe. */
public record GossipLink(Loop loop, Mesh mesh, String address) implements Link {
    @Override
    public void listen(Consumer<byte[]> receiver) {
        loop.execute(() -> mesh.on(Kind.GOSSIP, (from, payload) -> {
            byte[] message = new byte[payload.remaining()];
            payload.get(message);
            receiver.accept(message);
        }));
    }

    @Override
    public void send(String to, byte[] message) {
        loop.execute(() -> mesh.sendGossip(to, message));
    }

    @Override
    public void close() {
        listen(message -> {});
    }
}
