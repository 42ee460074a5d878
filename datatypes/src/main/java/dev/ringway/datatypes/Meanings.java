package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import org.jspecify.annotations.Nullable;

/** The commands on named keys that the store has. */
public final class Meanings {
    private Meanings() {}

    /** Returns what a command does, or null if the store lacks it. The name is in lower case. */
    public static @Nullable Meaning of(String command) {
        return switch (command) {
            case "append" -> Strings::append;
            case "decr", "decrby" -> Strings::decrement;
            case "delifeq" -> Strings::deleteIfEqual;
            case "get" -> Strings::get;
            case "getdel" -> Strings::getDel;
            case "getex" -> Strings::getEx;
            case "getrange", "substr" -> Strings::getRange;
            case "getset" -> Strings::getSet;
            case "incr", "incrby" -> Strings::increment;
            case "incrbyfloat" -> Strings::incrementByFloat;
            case "lcs" -> CommonSubsequence::apply;
            case "mget" -> Strings::getMany;
            case "mset" -> Strings::setMany;
            case "msetex" -> Strings::setManyExpiring;
            case "msetnx", "setnx" -> Strings::setManyIfAbsent;
            case "psetex" -> Strings.setExpiring(Expiry.PX);
            case "set" -> Strings::set;
            case "setex" -> Strings.setExpiring(Expiry.EX);
            case "setrange" -> Strings::setRange;
            case "strlen" -> Strings::length;

            case "hdel" -> Hashes::delete;
            case "hexists" -> Hashes::exists;
            case "hget" -> Hashes::get;
            case "hgetall" -> WholeHashes.list(true, true);
            case "hgetdel" -> Hashes::getDel;
            case "hincrby" -> Hashes::increment;
            case "hincrbyfloat" -> Hashes::incrementByFloat;
            case "hkeys" -> WholeHashes.list(true, false);
            case "hlen" -> WholeHashes::size;
            case "hmget" -> Hashes::getMany;
            case "hmset", "hset" -> Hashes::set;
            case "hrandfield" -> WholeHashes::random;
            case "hscan" -> WholeHashes::scan;
            case "hsetnx" -> Hashes::setIfAbsent;
            case "hstrlen" -> Hashes::valueLength;
            case "hvals" -> WholeHashes.list(false, true);

            case "expire" -> Expiry.EX::expire;
            case "expireat" -> Expiry.EXAT::expire;
            case "expiretime" -> Expiry.EXAT::report;
            case "persist" -> Expiry::persist;
            case "pexpire" -> Expiry.PX::expire;
            case "pexpireat" -> Expiry.PXAT::expire;
            case "pexpiretime" -> Expiry.PXAT::report;
            case "pttl" -> Expiry.PX::report;
            case "ttl" -> Expiry.EX::report;

            case "copy" -> AnyType::copy;
            case "del", "unlink" -> AnyType::delete;
            case "dump" -> AnyType::dump;
            case "exists", "touch" -> AnyType::exists;
            case "rename" -> AnyType::rename;
            case "renamenx" -> AnyType::renameIfAbsent;
            case "restore" -> AnyType::restore;
            case "type" -> AnyType::type;
            default -> null;
        };
    }

    /** Returns the error of a command that names no keys because its count of them is wrong. */
    public static String faultInKeyCount(Arguments arguments) {
        try {
            throw new IllegalArgumentException("its keys end at argument " + Strings.endOfPairs(arguments));
        } catch (Refusal refusal) {
            return refusal.error();
        }
    }

    /** Returns whether a command surely writes without reading, which spares the store a lookup. */
    public static boolean overwrites(String command, Arguments arguments) {
        return switch (command) {
            case "set" -> arguments.count() == 3 || (arguments.count() == 5 && isExpiry(arguments, 3));
            case "setex", "psetex", "mset" -> true;
            default -> false;
        };
    }

    private static boolean isExpiry(Arguments arguments, int argument) {
        for (Expiry expiry : Expiry.values()) {
            if (arguments.is(argument, expiry.word)) {
                return true;
            }
        }
        return false;
    }
}
