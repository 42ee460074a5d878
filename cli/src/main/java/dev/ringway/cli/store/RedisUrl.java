package dev.ringway.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.net.transport.Address;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a Redis is: {@code host[:port]}, or a URL as {@code redis-cli -u} takes it. */
record RedisUrl(Address address, boolean tls, String user, String password, OptionalInt database) {
    private static final int USUAL_PORT = 6379;
    // Not java.net.URI, which refuses the underscores of containers' names, and quotes the password when it does.
    private static final Pattern FORM = Pattern.compile("(?:(?<scheme>(?i:rediss?|valkeys?))://)?"
            + "(?:(?:(?<user>[^:@/]*):)?(?<password>(?!//).*)@)?"
            + "(?<host>\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?(?:/(?<database>\\d{1,9})?)?");

    static RedisUrl parse(String text) {
        Matcher parts = FORM.matcher(text);
        try {
            if (parts.matches()) {
                String scheme = part(parts, "scheme").toLowerCase(Locale.ROOT);
                String port = part(parts, "port");
                String database = part(parts, "database");
                return new RedisUrl(
                        Address.parse(parts.group("host") + ":" + (port.isEmpty() ? USUAL_PORT : port)),
                        scheme.equals("rediss") || scheme.equals("valkeys"),
                        part(parts, "user"),
                        part(parts, "password"),
                        database.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(database)));
            }
        } catch (IllegalArgumentException e) {
            // Reported below, without the text, which may hold a password.
        }
        throw CommandFailure.badInput("the source must be host:port, or a URL such as redis://host:6379/0");
    }

    private static String part(Matcher parts, String name) {
        String text = parts.group(name);
        return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    /** Leaves the password out. */
    @Override
    public String toString() {
        return address.toString();
    }
}
