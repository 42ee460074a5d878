package dev.ringway.proxy.memcached;

import dev.ringway.net.wire.Bytes;
import java.util.Base64;

/**
 * The reply to a {@code gets} or an {@code mg} of one key.
 *
 * @param head its first line
 */
record Item(String head, String data) {
    /** A longer life is taken for a date. */
    static final long LONGEST_RELATIVE_SECONDS = 30 * 24 * 60 * 60;

    static byte[] gets(String key) {
        return Bytes.of("gets " + key + "\r\n");
    }

    /** Returns a meta command, which can name any key. */
    static byte[] meta(String verb, String key, String rest) {
        return Bytes.of(
                isPlain(key)
                        ? verb + " " + key + rest + "\r\n"
                        : verb + " " + Base64.getEncoder().encodeToString(Bytes.of(key)) + rest + " b\r\n");
    }

    static byte[] delete(String key) {
        return isPlain(key) ? Bytes.of("delete " + key + "\r\n") : meta("md", key, "");
    }

    private static boolean isPlain(String key) {
        return key.chars().noneMatch(character -> " \r\n\0".indexOf(character) >= 0);
    }

    static byte[] store(String verb, String key, String data) {
        return store(verb, key, 0, data, "");
    }

    private static byte[] store(String verb, String key, long life, String data, String version) {
        return Bytes.of(verb + " " + key + " 0 " + life + " " + data.length() + version + "\r\n" + data + "\r\n");
    }

    static boolean isStored(byte[] reply) {
        return Bytes.startsWith(reply, 0, reply.length, "STORED") || Bytes.startsWith(reply, 0, reply.length, "HD");
    }

    static Item of(byte[] reply) {
        int data = Bytes.indexOf(reply, 0, reply.length, '\n') + 1;
        String head = Bytes.text(reply, 0, data).strip();
        String[] words = head.split(" ", -1);
        int length = head.startsWith("VALUE ")
                ? Integer.parseInt(words[3])
                : head.startsWith("VA ") ? Integer.parseInt(words[1]) : 0;
        return new Item(head, Bytes.text(reply, data, data + length));
    }

    boolean exists() {
        return head.startsWith("VA") || head.startsWith("HD");
    }

    /** Returns the value of a meta flag that was asked for. */
    String flag(char letter) {
        int at = head.indexOf(" " + letter) + 2;
        return head.substring(at, (head + " ").indexOf(' ', at));
    }

    /** Returns the request for a key's version, which even an old server knows if the key is plain. */
    static byte[] version(String key) {
        return isPlain(key) ? gets(key) : meta("mg", key, " c");
    }

    /** Returns the number that each write raises. A server that runs without compare-and-set gives 0. */
    long version() {
        return Long.parseUnsignedLong(
                head.startsWith("VALUE ") ? head.substring(head.lastIndexOf(' ') + 1) : flag('c'));
    }

    /** Returns one of the numbers that it holds, or 0. */
    long number(int place) {
        String[] words = data.split(" ", -1);
        return place < words.length && words[place].matches("\\d{1,18}") ? Long.parseLong(words[place]) : 0;
    }

    /** Returns the request that replaces it, unless it has changed since. */
    byte[] replace(String key, long life, String next) {
        if (!exists()) {
            return store("add", key, life, next, "");
        }
        return version() == 0
                ? store("set", key, life, next, "")
                : store("cas", key, life, next, " " + Long.toUnsignedString(version()));
    }
}
