package dev.ringway.membership.gossip;

import io.scalecube.cluster.transport.api.Message;
import io.scalecube.cluster.transport.api.Transport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Carries scalecube's messages as bytes. */
final class SwimTransport implements Transport {
    private static final Logger LOG = LoggerFactory.getLogger(SwimTransport.class);
    // scalecube's messages can only be written by Java's serialization, which must not build anything else.
    private static final ObjectInputFilter OWN_CLASSES = ObjectInputFilter.Config.createFilter(
            "maxdepth=16;maxarray=65536;io.scalecube.cluster.**;java.lang.Enum;java.lang.String;!*");

    private final String address;
    private final BiConsumer<String, byte[]> sender;
    private final Sinks.Many<Message> arrivals = Sinks.many().multicast().directBestEffort();
    private volatile boolean stopped;

    SwimTransport(String address, BiConsumer<String, byte[]> sender) {
        this.address = address;
        this.sender = sender;
    }

    void receive(byte[] bytes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(OWN_CLASSES);
            Message message = new Message();
            message.readExternal(in);
            synchronized (arrivals) {
                Sinks.EmitResult result = arrivals.tryEmitNext(message);
                LOG.trace("{}: {}", message.qualifier(), result);
            }
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            LOG.warn("Dropped a message of gossip that cannot be read: {}", e.toString());
        }
    }

    @Override
    public Mono<Void> send(String to, Message message) {
        return Mono.fromRunnable(() -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                message.writeExternal(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            try {
                sender.accept(to, bytes.toByteArray());
            } catch (Error e) {
                // Reactor lets some errors of a user's link through, and they would end scalecube's timers.
                throw new IllegalStateException("the link failed", e);
            }
        });
    }

    // Listens before it sends. The caller sets the time limit.
    @Override
    public Mono<Message> requestResponse(String to, Message request) {
        return listen().filter(reply -> Objects.equals(reply.correlationId(), request.correlationId()))
                .mergeWith(send(to, request).then(Mono.empty()))
                .next();
    }

    @Override
    public Flux<Message> listen() {
        return arrivals.asFlux();
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    public Mono<Transport> start() {
        return Mono.just(this);
    }

    @Override
    public Mono<Void> stop() {
        return Mono.fromRunnable(() -> stopped = true);
    }

    @Override
    public boolean isStopped() {
        return stopped;
    }
}
