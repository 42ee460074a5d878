package dev.ringway.net.transport;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of one side of a TLS connection. A file that cannot be used gives an IllegalArgumentException.
 *
 * @param certificate this side's chain; a client needs one only if the server asks
 * @param key its private key, in unencrypted PKCS #8
 * @param authority what the other side's certificate must be signed by; without it a server asks for none, and a
 *     client trusts what the JVM trusts
 */
public record Tls(
        @Nullable Path certificate,
        @Nullable Path key,
        @Nullable Path authority) {
    public SslContext forServer() {
        if (certificate == null || key == null) {
            throw new IllegalArgumentException("to accept TLS, give both a certificate and its key");
        }
        Path chain = certificate;
        Path secret = key;
        return build(() -> SslContextBuilder.forServer(chain.toFile(), secret.toFile())
                .clientAuth(authority == null ? ClientAuth.NONE : ClientAuth.REQUIRE));
    }

    /** Returns a context that also checks the server's name against its certificate. */
    public SslContext forClient() {
        if ((certificate == null) != (key == null)) {
            throw new IllegalArgumentException("give both a certificate and its key, or neither");
        }
        return build(() -> {
            SslContextBuilder builder = SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS");
            return certificate == null || key == null
                    ? builder
                    : builder.keyManager(certificate.toFile(), key.toFile());
        });
    }

    private SslContext build(Callable<SslContextBuilder> start) {
        Stream.of(certificate, key, authority).filter(Objects::nonNull).forEach(file -> {
            if (!Files.isReadable(file)) {
                throw new IllegalArgumentException("cannot read " + file);
            }
        });
        try {
            SslContextBuilder builder = start.call();
            return (authority == null ? builder : builder.trustManager(authority.toFile())).build();
        } catch (Exception e) {
            throw new IllegalArgumentException(
                    e.getMessage() + " (TLS files are PEM, and a key starts with BEGIN PRIVATE KEY)", e);
        }
    }
}
