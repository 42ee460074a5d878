package dev.ringway.net.frontend;

import dev.ringway.net.command.Command;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What a Redis-speaking server tells its clients about itself, and asks of them.
 *
 * @param mode {@code standalone} or {@code cluster}
 * @param passwords any one of them admits the user {@code default}; with none, everyone is admitted
 * @param commands those that {@code COMMAND} lists
 */
public record Service(String mode, List<String> passwords, Set<Command> commands) {
    /** The version of Redis to report. Clients choose their commands by it, and Valkey reports the same. */
    public static final String REDIS_VERSION = "7.2.4";

    public Service {
        passwords = List.copyOf(passwords);
        commands = Collections.unmodifiableSet(EnumSet.copyOf(commands));
    }

    /** Leaves the passwords out. */
    @Override
    public String toString() {
        return mode;
    }
}
