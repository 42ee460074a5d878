package dev.ringway.net.frontend;

import static dev.ringway.testing.RespClient.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.net.command.Command;
import dev.ringway.net.resp.Request;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.transport.Loops;
import dev.ringway.net.transport.Tls;
import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FrontendTest {
    @AutoClose
    private final Loops loops = new Loops("test", 2);

    private final int port = Ports.free();
    private Clients clients = new Clients(new Limits(3, 8 << 20, 32 << 20), new MemoryBudget(1 << 30));
    private Service service = new Service("standalone", List.of(), EnumSet.allOf(Command.class));
    private SslContext tls;
    private final AtomicInteger slowAnswers = new AtomicInteger();

    /** {@code GETRANGE name millis size} answers after that long, with the name repeated that many times. {@code TIME} is slow. */
    private final class Delayer extends RespFrontend {
        Delayer(Loop loop, Channel channel) {
            super(loop, channel, clients, () -> service);
        }

        @Override
        protected boolean handle(Command command, Request request) {
            if (command == Command.TIME) {
                LockSupport.parkNanos(5_000_000);
                slowAnswers.incrementAndGet();
            }
            if (command.kind() == Command.Kind.CONNECTION) {
                answerFromSession(command, request);
            } else {
                Reply reply = new Reply(this, 0);
                String value = request.text(1).repeat(Integer.parseInt(request.text(3)));
                loop.schedule(
                        request.integer(2).orElseThrow(),
                        () -> reply.complete(writer().bulk(value).bytes()));
            }
            return true;
        }
    }

    private Listener listen(Address address) throws IOException {
        return Listener.open(loops, address, Listener.Options.DEFAULT, clients.acceptor(() -> tls, Delayer::new));
    }

    private RespClient start() throws IOException {
        listen(Address.loopback(port));
        return new RespClient(port);
    }

    @Test
    void repliesKeepTheirOrderAndOutliveTheEndOfInput() throws IOException {
        try (RespClient client = start()) {
            client.write("getrange a 80 1\r\ngetrange b 0 1\r\nping\r\nreset\r\ngetrange c 20 1\r\n");
            client.endOutput();
            assertThat(client.readToEnd()).isEqualTo("$1\r\na\r\n$1\r\nb\r\n+PONG\r\n+RESET\r\n$1\r\nc\r\n");
        }
    }

    @Test
    void aReplyIsNotKeptBackForALaterOneThatIsSlow() throws IOException {
        try (RespClient client = start()) {
            client.write("ping\r\ngetrange a 30 1\r\ngetrange never 3600000 1\r\n");
            assertThat(client.readValue()).isEqualTo("PONG");
            assertThat(client.readValue()).isEqualTo("a");
        }
    }

    @Test
    void theConnectionsCommandsAnswerAsValkeyDoes() throws IOException {
        service = new Service("standalone", List.of("secret"), service.commands());
        try (Server server = Server.valkey("--requirepass", "secret", "--databases", "1");
                RespClient valkey = new RespClient(server.port());
                RespClient ours = start()) {
            for (String line : """
                    ping|nonsense a b|exec|hello 3|auth x|auth a secret|auth a b c|hello 2 auth default x|auth secret\
                    |nonsense a b|get|exec x|ping|ping a|ping a b|echo a|select 0|select 1|select x|select 00|hello 4|hello x|hello 2 x\
                    |client|client x|client id x|client getname|client setname "a b"|client setname a|client getname\
                    |client setinfo a b|client setinfo lib-name "a b"|client setinfo LIB-VER 1|client capa redirect\
                    |command getkeys mset a 1 b 2|command getkeys ping|command getkeys x|command info x|reset|ping\
                    |quit""".split("\\|", -1)) {
                valkey.write(line + "\r\n");
                ours.write(line + "\r\n");
                assertThat(ours.readRaw()).as(line).isEqualTo(valkey.readRaw());
            }
            assertThat(ours.readToEnd()).isEmpty();
        }
    }

    @Test
    void helloSwitchesTheProtocol() throws IOException {
        try (RespClient client = start()) {
            assertThat(client.raw("HELLO", 3)).startsWith("%7\r\n").contains("proto\r\n:3");
            assertThat(client.raw("CLIENT", "GETNAME")).isEqualTo("_\r\n");
            assertThat((List<?>) client.call("COMMAND")).hasSize(Command.values().length);
        }
    }

    @Test
    void aClientMayWriteAWholePipelineBeforeItReads() throws IOException {
        try (RespClient client = start()) {
            String value = "v".repeat(1000);
            client.write(frame("ECHO", value).repeat(25_000));
            for (int i = 0; i < 25_000; i++) {
                assertThat(client.readValue()).isEqualTo(value);
            }
        }
    }

    @Test
    void aClientThatReadsMayAskForMoreThanTheLimit() throws IOException {
        try (RespClient client = start()) {
            client.write("getrange a 0 200000\r\n".repeat(400));
            for (int i = 0; i < 400; i++) {
                assertThat((String) client.readValue()).hasSize(200_000);
            }
        }
    }

    @Test
    void aClientThatNeverReadsIsCutOffAlone() throws IOException {
        try (RespClient deaf = start();
                RespClient other = new RespClient(port)) {
            deaf.write("getrange a 0 200000\r\n".repeat(2000));
            Await.until("it is cut off", () -> clients.counts().failed() == 1);
            assertThat(other.call("PING")).isEqualTo("PONG");
        }
    }

    @Test
    void pastTheBudgetTheLargestHolderGoes() throws IOException {
        clients = new Clients(Limits.DEFAULT, new MemoryBudget(4 << 20));
        try (RespClient small = start();
                RespClient large = new RespClient(port)) {
            String request = frame("ECHO", "s".repeat(100_000));
            small.write(request.substring(0, 90_000));
            large.write("getrange a 0 200000\r\n".repeat(2000));
            Await.until("it is cut off", () -> clients.counts().failed() == 1);
            small.write(request.substring(90_000));
            assertThat(small.readValue()).isEqualTo("s".repeat(100_000));
        }
    }

    @Test
    void readsThatBringMoreThanTheBudgetAreTakenAgainAsTheClientCatchesUp() throws IOException {
        clients = new Clients(Limits.DEFAULT, new MemoryBudget(24 << 20));
        try (RespClient client = start()) {
            // Small replies open the window wide. The large ones then come out of order, before half a request.
            client.pipeline(Collections.nCopies(100, List.of("ping")));
            String last = frame("getrange", "z", 0, 1);
            client.write(IntStream.range(0, 80)
                            .mapToObj(at -> frame("getrange", at % 10, at * 7 % 5, at % 3 == 0 ? 1 : 1_000_000))
                            .collect(Collectors.joining())
                    + "ping\r\n"
                    + last.substring(0, 20));
            for (int at = 0; at < 80; at++) {
                assertThat(client.readValue().equals(("" + at % 10).repeat(at % 3 == 0 ? 1 : 1_000_000)))
                        .as("reply %d", at)
                        .isTrue();
            }
            assertThat(client.readValue()).isEqualTo("PONG");
            client.write(last.substring(20));
            client.endOutput();
            assertThat(client.readToEnd()).isEqualTo("$1\r\nz\r\n");
        }
    }

    @Test
    void aPipelineThatIsSlowToAnswerLetsOtherClientsOfItsLoopIn() throws IOException {
        try (Loops one = new Loops("one", 1)) {
            Listener.open(
                    one, Address.loopback(port), Listener.Options.DEFAULT, clients.acceptor(() -> null, Delayer::new));
            try (RespClient slow = new RespClient(port);
                    RespClient other = new RespClient(port)) {
                slow.write("time\r\n".repeat(2000));
                Await.until("it has begun", () -> slowAnswers.get() > 0);
                assertThat(other.call("PING")).isEqualTo("PONG");
                assertThat(slowAnswers.get()).isLessThan(2000);
            }
        }
    }

    @Test
    void aWriteIsNeverTakenAgainNorAReadBeforeIt() throws IOException {
        clients = new Clients(Limits.DEFAULT, new MemoryBudget(64 << 20));
        try (RespClient client = start()) {
            client.pipeline(Collections.nCopies(100, List.of("ping")));
            client.write("getrange a 50 1000000\r\n".repeat(30) + "setrange a 0 1\r\n");
            IntStream.range(0, 30).forEach(at -> client.readValue());
            assertThat(client.readValue()).isEqualTo("a");
            assertThat(clients.requests.sum()).isEqualTo(131);
        }
    }

    @Test
    void aReplyThatWouldBreakTheBudgetIsNeverCopied() throws IOException {
        clients = new Clients(Limits.DEFAULT, new MemoryBudget(4 << 20));
        try (RespClient client = start()) {
            client.write("getrange a 0 5000000\r\nping\r\n");
            assertThat(client.readToEnd()).isEmpty();
        }
    }

    @Test
    void anOversizedRequestIsRefusedInWordsAfterEarlierReplies() throws IOException {
        try (RespClient client = start()) {
            client.write("getrange a 20 1\r\n" + frame("ECHO", "x".repeat(9 << 20)));
            assertThat(client.readToEnd())
                    .startsWith("$1\r\na\r\n-ERR Protocol error")
                    .contains("limit");
        }
    }

    @Test
    void connectionsPastTheLimitAreTurnedAway() throws IOException {
        try (RespClient first = start();
                RespClient second = new RespClient(port);
                RespClient third = new RespClient(port)) {
            List.of(first, second, third).forEach(client -> client.call("PING"));
            try (RespClient fourth = new RespClient(port)) {
                assertThat(fourth.readToEnd()).isEqualTo("-ERR max number of clients reached\r\n");
            }
            assertThat(first.call("PING")).isEqualTo("PONG");
        }
    }

    @Test
    void dismissedClientsGetTheirRepliesFirst() throws Exception {
        try (RespClient client = start()) {
            client.write("ping\r\ngetrange a 200 1\r\n");
            client.readValue();
            clients.dismiss();
            assertThat(client.readToEnd()).isEqualTo("$1\r\na\r\n");
            assertThat(clients.awaitNone(Duration.ofMinutes(1))).isTrue();
        }
    }

    @Test
    void tlsTakesAKeyInTheOldFormAndCarriesLargeFrames(@TempDir Path folder) throws Exception {
        Certificate certificate = Certificate.create(folder, "server");
        Program.run(folder, "openssl", "pkey", "-in", "server.key", "-traditional", "-out", "old.key");
        tls = new Tls(certificate.file(), folder.resolve("old.key"), null).forServer();
        listen(Address.loopback(port));
        try (RespClient client = new RespClient(certificate.connect(port))) {
            assertThat(client.call("ECHO", "x".repeat(300_000))).isEqualTo("x".repeat(300_000));
        }
    }

    @Test
    void aSocketsPathIsNotTakenFromItsOwner(@TempDir Path folder) throws IOException {
        Address socket = Address.parse(folder + "/socket");
        listen(socket);
        assertThatThrownBy(() -> listen(socket)).hasMessageContaining("already in use");
        Path file = Files.writeString(folder.resolve("file"), "precious");
        assertThatThrownBy(() -> listen(Address.parse(file.toString()))).hasMessageContaining("in the way");
        assertThat(file).hasContent("precious");
    }
}
