package dev.ringway.net.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.net.resp.Request;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The table against a real Valkey. */
class CommandTest {
    @AutoClose
    private static final Server VALKEY = Server.valkey();

    @AutoClose
    private final RespClient valkey = new RespClient(VALKEY.port());

    @Test
    void aritiesKeysAndFlagsAreValkeys() {
        Set<Command> lacking = EnumSet.noneOf(Command.class);
        for (Command command : Command.values()) {
            assertThat(Commands.named(Request.of(command.name()), 0)).isSameAs(command);
            List<?> known = (List<?>) ((List<?>) valkey.call("COMMAND", "INFO", command)).get(0);
            if (known == null) {
                lacking.add(command);
                continue;
            }
            assertThat(known.get(1)).as(command.name()).isEqualTo((long) command.arity());
            Keys keys = command.keys();
            if (keys != Keys.SECOND && command != Command.MIGRATE) {
                assertThat(known.subList(3, 6))
                        .as(command.name())
                        .isEqualTo(List.of((long) keys.first, (long) keys.last, (long) keys.step));
                if (((List<?>) known.get(2)).contains("write") && keys != Keys.NONE) {
                    assertThat(command.writes()).as(command.name()).isTrue();
                }
            }
        }
        // Those of Redis 8, and of Valkey's later releases.
        assertThat(lacking)
                .isSubsetOf(
                        Command.DELEX,
                        Command.DIGEST,
                        Command.XACKDEL,
                        Command.XDELEX,
                        Command.MSETEX,
                        Command.HGETDEL);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "eval x 2 a b c",
                "zunionstore d 2 a b weights 1 2",
                "zinter 2 a b withscores",
                "blmpop 0 2 a b left",
                "blpop a b 0",
                "mset a 1 b 2",
                "bitop and d a b",
                "sort a limit 0 1 get store store d",
                "georadius a 1 2 3 km count 1 storedist d",
                "georadiusbymember a store 3 km",
                "xread count 2 streams a b 0 0",
                "xreadgroup group streams me streams a >",
                "object encoding a"
            })
    void keysAreWhereValkeyFindsThem(String line) {
        Request request = Request.of(line.split(" "));
        assertThat(IntStream.of(Commands.named(request, 0).keys().in(request))
                        .mapToObj(request::text)
                        .toList())
                .isEqualTo(valkey.call((Object[]) ("command getkeys " + line).split(" ")));
    }
}
