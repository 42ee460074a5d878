package dev.ringway.store.client;

import dev.ringway.net.transport.Tls;
import io.netty.handler.ssl.JdkSslContext;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * How to be let in by a server.
 *
 * @param user empty for the default user
 * @param password empty if there is none
 * @param passwordHint how the user gives a password, for the message that asks for one
 * @param tlsHint what the user may have left out of TLS, for when a server hangs up at once
 */
public record Login(String user, String password, Optional<SSLContext> tls, String passwordHint, String tlsHint) {
    /** Throws an {@link IllegalArgumentException} if a file cannot be used. */
    public static SSLContext contextOf(Tls files) {
        return ((JdkSslContext) files.forClient()).context();
    }

    /** Leaves the password out. */
    @Override
    public String toString() {
        return user;
    }
}
