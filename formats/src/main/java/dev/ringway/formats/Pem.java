package dev.ringway.formats;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads PEM files, or throws an {@link InputException}. Java takes keys only as PKCS #8, and many tools write PKCS #1
 * or SEC 1.
 */
public final class Pem {
    private static final Pattern CERTIFICATE = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]+)-----END");
    private static final Pattern KEY = Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([^-]+)-----END");
    private static final byte[] VERSION_ZERO = {2, 1, 0};
    private static final int OCTET_STRING = 0x04;
    private static final int SEQUENCE = 0x30;

    private Pem() {}

    public static List<X509Certificate> certificates(Path file) {
        List<X509Certificate> found = new ArrayList<>();
        try {
            for (Matcher block = CERTIFICATE.matcher(TextFile.read(file).text()); block.find(); ) {
                byte[] encoded = Base64.getMimeDecoder().decode(block.group(1));
                found.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded)));
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new InputException(file.toString(), "it holds a damaged certificate");
        }
        if (found.isEmpty()) {
            throw new InputException(file.toString(), "it holds no certificate in PEM form");
        }
        return found;
    }

    /** Returns the key that belongs to a certificate. */
    public static PrivateKey privateKey(Path file, Certificate certificate) {
        Matcher block = KEY.matcher(TextFile.read(file).text());
        if (!block.find()) {
            throw new InputException(file.toString(), "it holds no private key in PEM form without a passphrase");
        }
        try {
            byte[] key = Base64.getMimeDecoder().decode(block.group(2));
            if (block.group(1) != null) {
                key = element(SEQUENCE, VERSION_ZERO, algorithmOf(certificate), element(OCTET_STRING, key));
            }
            PrivateKey read = KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(key));
            if (!isPair(read, certificate.getPublicKey())) {
                throw new InputException(file.toString(), "the key belongs to another certificate");
            }
            return read;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new InputException(file.toString(), "the key is damaged, or is not of its certificate's kind");
        }
    }

    // Otherwise the mistake would show only as failed handshakes, on the other side.
    private static boolean isPair(PrivateKey secret, PublicKey shown) throws GeneralSecurityException {
        if (secret instanceof RSAKey one && shown instanceof RSAKey other) {
            return one.getModulus().equals(other.getModulus());
        }
        Signature signature =
                Signature.getInstance(secret instanceof ECKey ? "SHA256withECDSA" : secret.getAlgorithm());
        signature.initSign(secret);
        signature.update(VERSION_ZERO);
        byte[] proof = signature.sign();
        signature.initVerify(shown);
        signature.update(VERSION_ZERO);
        return signature.verify(proof);
    }

    // An encoded public key is a sequence that starts with the same short algorithm identifier as PKCS #8 needs.
    private static byte[] algorithmOf(Certificate certificate) {
        byte[] encoded = certificate.getPublicKey().getEncoded();
        int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
        return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream der = new ByteArrayOutputStream();
        der.write(tag);
        if (length > 0xff) {
            der.write(0x82);
            der.write(length >> 8);
        } else if (length > 0x7f) {
            der.write(0x81);
        }
        der.write(length);
        Arrays.stream(parts).forEach(der::writeBytes);
        return der.toByteArray();
    }
}
