package dev.ringway.net.frontend;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;

/** Checks a password in a time that says nothing about the right ones. */
public final class Passwords {
    private Passwords() {}

    /** Returns whether {@code given} is one of {@code known}, or there are none. */
    public static boolean admit(List<String> known, byte[] given) {
        boolean admitted = known.isEmpty();
        for (String password : known) {
            admitted |= MessageDigest.isEqual(given, password.getBytes(UTF_8));
        }
        return admitted;
    }
}
