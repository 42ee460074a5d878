package dev.ringway.bench.commands;

import dev.ringway.bench.Keys;
import dev.ringway.bench.Table;
import dev.ringway.bench.lookups.Lookups;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** {@code ./benchmark commands}: whole processes, from start to exit, in turns. */
public final class Suite {
    private static final int KEYS = 10_000_000;

    private final Path folder = Checkout.path("bench/target/commands");
    private final Table table = new Table("Command", "Beside", "Ours, s", "Other, s", "Other over ours", "Goal");

    private Suite() {}

    public static void main(String[] args) throws IOException {
        new Suite().run();
    }

    private void run() throws IOException {
        Files.createDirectories(folder);
        String keys = writeKeys();
        for (int nodes : List.of(10, 1000)) {
            String servers = writeServers(nodes);
            row(
                    String.format("`locate`, 10 million keys, %,d nodes", nodes),
                    ringway("locate", "--servers", servers, "--keys", keys),
                    "a plain program with a TreeMap",
                    List.of(
                            Checkout.java(),
                            "-XX:+UseSerialGC",
                            "-cp",
                            Checkout.path("bench/target/classes").toString(),
                            PlainLocate.class.getName(),
                            servers,
                            keys),
                    "2×",
                    3);
        }
        Files.delete(Path.of(keys));
        Path hello = Files.writeString(
                folder.resolve("Hello.java"),
                "class Hello { public static void main(String[] args) { System.out.println(\"Hello\"); } }");
        List<String> javaHello = List.of(Checkout.java(), hello.toString());
        row("`plan`, 4 nodes", plan(4), "`java Hello.java`", javaHello, "0.67×", 9);
        String map = folder.resolve("map.json").toString();
        seconds(ringway(
                "plan",
                "--servers",
                writeServers(4),
                "--algorithm",
                "slots",
                "--replicas",
                "3",
                "--add",
                "first",
                "--out",
                map));
        row(
                "`plan`, a slot table from a map",
                ringway("plan", "--servers", map, "--add", "new"),
                "`java Hello.java`",
                javaHello,
                "0.67×",
                9);
        row(
                "`plan`, nutcracker.yml",
                ringway(
                        "plan",
                        "--servers",
                        Checkout.path("examples/nutcracker.yml").toString(),
                        "--add",
                        "new"),
                "`java Hello.java`",
                javaHello,
                "0.67×",
                9);
        row("`plan`, 1,000 nodes", plan(1000), "`plan`, 4 nodes", plan(4), "0.5×", 9);
        row("`plan`, 10,000 nodes", plan(10_000 - 1), "`plan`, 1,000 nodes", plan(1000), "", 3);
        rowOfGrowth(1000, "compare", "--add", "new");
        rowOfGrowth(10_000, "simulate", "failure");
        table.print();
    }

    /** Sets a command beside the same on a tenth of the nodes. */
    private void rowOfGrowth(int nodes, String... args) throws IOException {
        List<String> large = ringway(args);
        List<String> small = ringway(args);
        large.addAll(List.of("--servers", writeServers(nodes)));
        small.addAll(List.of("--servers", writeServers(nodes / 10)));
        String label = "`" + String.join(" ", args) + "`, %,d nodes";
        row(label.formatted(nodes), large, label.formatted(nodes / 10), small, "", 3);
    }

    private void row(String label, List<String> ours, String otherLabel, List<String> other, String goal, int turns) {
        List<Double> ourTimes = new ArrayList<>();
        List<Double> otherTimes = new ArrayList<>();
        for (int turn = 0; turn < turns; turn++) {
            ourTimes.add(seconds(ours));
            otherTimes.add(seconds(other));
        }
        double our = Table.median(ourTimes);
        double their = Table.median(otherTimes);
        table.add(label, otherLabel, Table.figure(our), Table.figure(their), Table.ratio(their / our), goal);
    }

    private static double seconds(List<String> command) {
        long started = System.nanoTime();
        Program.run(new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD));
        return (double) (System.nanoTime() - started) / 1e9;
    }

    private List<String> plan(int nodes) throws IOException {
        return ringway("plan", "--servers", writeServers(nodes), "--add", "new");
    }

    private static List<String> ringway(String... args) {
        List<String> command = new ArrayList<>(List.of(Checkout.path("ringway").toString()));
        command.addAll(List.of(args));
        return command;
    }

    private String writeServers(int nodes) throws IOException {
        return Files.write(folder.resolve(nodes + ".txt"), Lookups.names(nodes)).toString();
    }

    private String writeKeys() throws IOException {
        Path file = folder.resolve("keys.txt");
        SplittableRandom random = new SplittableRandom(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int i = 0; i < KEYS; i++) {
                out.write(Keys.SHORT.next(random) + "\n");
            }
        }
        return file.toString();
    }
}
