package dev.ringway.store;

import io.netty.channel.Channel;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Bounds the connections of one kind that the limit on clients does not count. The oldest makes room for a newcomer, so
 * idle ones cannot keep out a peer or a probe. For the node's loop.
 */
final class Lobby {
    private final int places;
    private final Map<Channel, Runnable> waiting = new LinkedHashMap<>();

    Lobby(int places) {
        this.places = places;
    }

    /** Adds a connection that is closed if its place is needed. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    void add(Channel channel) {
        add(channel, () -> channel.close());
    }

    /** Adds a connection. If its place is needed, {@code makeRoom} must close it or have it counted elsewhere. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the future that is listened to.
    void add(Channel channel, Runnable makeRoom) {
        waiting.put(channel, makeRoom);
        channel.closeFuture().addListener(closed -> remove(channel));
        if (waiting.size() > places) {
            Map.Entry<Channel, Runnable> oldest = waiting.entrySet().iterator().next();
            remove(oldest.getKey());
            oldest.getValue().run();
        }
    }

    void remove(Channel channel) {
        waiting.remove(channel);
    }
}
