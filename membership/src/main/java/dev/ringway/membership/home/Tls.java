package dev.ringway.membership.home;

import dev.ringway.formats.InputException;
import dev.ringway.formats.Pem;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * Whom a client trusts, and who it is. Immutable. A server's name is always checked against its certificate. The
 * factories throw an {@link InputException} for a file that cannot be used.
 */
public record Tls(TrustManager trust, Optional<KeyManager> identity) {
    /** Trusts the authorities that Java trusts. */
    public static Tls trustingSystem() {
        return trusting(List.of(), "Java's trust store");
    }

    /** Trusts only the authorities in a PEM file. */
    public static Tls trusting(Path authorities) {
        return trusting(Pem.certificates(authorities), authorities.toString());
    }

    private static Tls trusting(List<X509Certificate> authorities, String source) {
        try {
            KeyStore store = emptyStore();
            for (Certificate authority : authorities) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(authorities.isEmpty() ? null : store);
            return new Tls(factory.getTrustManagers()[0], Optional.empty());
        } catch (GeneralSecurityException | IOException e) {
            throw new InputException(source, "it cannot be used for TLS: " + e.getMessage());
        }
    }

    /** Also shows a certificate. Both files are PEM, and the key has no passphrase. */
    public Tls withIdentity(Path certificate, Path key) {
        List<X509Certificate> chain = Pem.certificates(certificate);
        try {
            char[] inMemoryOnly = "ringway".toCharArray();
            KeyStore store = emptyStore();
            store.setKeyEntry(
                    "client", Pem.privateKey(key, chain.get(0)), inMemoryOnly, chain.toArray(new Certificate[0]));
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, inMemoryOnly);
            return new Tls(trust, Optional.of(factory.getKeyManagers()[0]));
        } catch (GeneralSecurityException | IOException e) {
            throw new InputException(certificate.toString(), "it cannot be used for TLS: " + e.getMessage());
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }
}
