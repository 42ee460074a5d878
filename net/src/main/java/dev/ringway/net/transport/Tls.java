package dev.ringway.net.transport;

import dev.ringway.formats.InputException;
import dev.ringway.formats.Pem;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of one side of a TLS connection. A file that cannot be used gives an IllegalArgumentException.
 *
 * @param certificate this side's chain; a client needs one only if the server asks
 * @param key its private key, with no passphrase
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
        return build(() -> SslContextBuilder.forServer(secret(), chain())
                .clientAuth(authority == null ? ClientAuth.NONE : ClientAuth.REQUIRE));
    }

    /** Returns a context that also checks the server's name against its certificate. */
    public SslContext forClient() {
        if ((certificate == null) != (key == null)) {
            throw new IllegalArgumentException("give both a certificate and its key, or neither");
        }
        return build(() -> {
            SslContextBuilder builder = SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS");
            return certificate == null ? builder : builder.keyManager(secret(), chain());
        });
    }

    private List<X509Certificate> chain() {
        return Pem.certificates(Objects.requireNonNull(certificate));
    }

    private PrivateKey secret() {
        return Pem.privateKey(Objects.requireNonNull(key), chain().get(0));
    }

    private SslContext build(Supplier<SslContextBuilder> start) {
        try {
            SslContextBuilder builder = start.get();
            return (authority == null ? builder : builder.trustManager(Pem.certificates(authority))).build();
        } catch (InputException | SSLException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
