package dev.ringway.membership.zookeeper;

import dev.ringway.membership.home.Tls;
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.apache.zookeeper.client.ZKClientConfig;
import org.jspecify.annotations.Nullable;

/**
 * Gives one ZooKeeper client its own TLS context. The client takes that only from a class that it names and makes itself.
 * It asks for the name and makes the class on one thread, so the context is passed by way of that thread.
 */
final class TlsConfig extends ZKClientConfig {
    private static final String SUPPLIER = "zookeeper.ssl.context.supplier.class";
    private static final ThreadLocal<Tls> ASKED_FOR = new ThreadLocal<>();

    private final Tls tls;

    TlsConfig(Tls tls) {
        this.tls = tls;
        setProperty(SECURE_CLIENT, "true");
        setProperty(ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        setProperty("zookeeper.ssl.hostnameVerification", "true");
    }

    @Override
    public @Nullable String getProperty(String key) {
        if (!key.equals(SUPPLIER)) {
            return super.getProperty(key);
        }
        ASKED_FOR.set(tls);
        return ContextSupplier.class.getName();
    }

    /** Public for ZooKeeper alone. */
    public static final class ContextSupplier implements Supplier<SSLContext> {
        public ContextSupplier() {}

        @Override
        public SSLContext get() {
            Tls tls = Objects.requireNonNull(ASKED_FOR.get());
            ASKED_FOR.remove();
            try {
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(
                        tls.identity().stream().toArray(KeyManager[]::new), new TrustManager[] {tls.trust()}, null);
                return context;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("this Java has no TLS", e);
            }
        }
    }
}
