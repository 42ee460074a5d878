package dev.ringway.cli;

import dev.ringway.cli.cluster.ClusterCommand;
import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.planning.CompareCommand;
import dev.ringway.cli.planning.InspectCommand;
import dev.ringway.cli.planning.LocateCommand;
import dev.ringway.cli.planning.PlanCommand;
import dev.ringway.cli.proxy.ProxyCommand;
import dev.ringway.cli.simulate.SimulateCommand;
import dev.ringway.cli.store.StoreCommands;
import dev.ringway.formats.InputException;
import dev.ringway.placement.PlacementException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code ringway} command. */
@Command(
        name = "ringway",
        description = "Says which server owns a key, and what moves when the servers change.",
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "",
            "Start with:  ringway plan --servers examples/cache.csv --add cache-5",
            "Exit status: 0 done, 1 a check or an operation failed, 2 bad input."
        })
public final class Main {
    private static final List<String> COMMANDS = Stream.concat(
                    Stream.of("locate", "inspect", "plan", "compare", "simulate", "cluster", "proxy"),
                    StoreCommands.NAMES.stream())
            .toList();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(Console.system(), args));
    }

    /** Runs one command, and returns its exit status. */
    public static int run(Console console, String... args) {
        CommandLine line = new CommandLine(new Main());
        // Only the command that was asked for is loaded: each costs start-up time, and some bring in server code.
        for (String name : args.length > 0 && COMMANDS.contains(args[0]) ? List.of(args[0]) : COMMANDS) {
            line.addSubcommand(name, command(name, console));
        }
        if (line.getSubcommands().size() > 1) {
            line.addSubcommand("completion", new Completion(console, line));
        }
        StringWriter help = new StringWriter();
        line.setOut(new PrintWriter(help))
                .setExpandAtFiles(false) // A key may start with @.
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler((failure, ignored) -> refuseArguments(console, failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> report(console, failure));
        try {
            int status = line.execute(args.length == 0 ? new String[] {"--help"} : args);
            console.print(help.toString());
            return status;
        } catch (CommandFailure | OutOfMemoryError failure) {
            return report(console, failure);
        }
    }

    private static Object command(String name, Console console) {
        return switch (name) {
            case "locate" -> new LocateCommand(console);
            case "inspect" -> new InspectCommand(console);
            case "plan" -> new PlanCommand(console);
            case "compare" -> new CompareCommand(console);
            case "simulate" -> new SimulateCommand(console);
            case "cluster" -> new ClusterCommand(console);
            case "proxy" -> new ProxyCommand(console);
            default -> StoreCommands.named(name, console);
        };
    }

    private static int refuseArguments(Console console, ParameterException failure) {
        console.error(String.valueOf(failure.getMessage())
                .replaceFirst("^Error: ", "")
                .replaceFirst("is not a double$", "is not a plain number, such as 0.25")
                .replaceFirst("is not (an int|a long)$", "is not a whole number, or is too large"));
        if (failure instanceof UnmatchedArgumentException unknown
                && !unknown.getSuggestions().isEmpty()) {
            console.say("Did you mean " + String.join(" or ", unknown.getSuggestions()) + "?");
        }
        console.say("See '" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return CommandFailure.BAD_INPUT;
    }

    private static int report(Console console, Throwable failure) {
        if (failure instanceof CommandFailure known) {
            known.explanation().ifPresent(console::error);
            return known.status();
        }
        if (failure instanceof InputException || failure instanceof PlacementException) {
            console.error(String.valueOf(failure.getMessage()));
            return CommandFailure.BAD_INPUT;
        }
        if (failure instanceof OutOfMemoryError) {
            console.error("out of memory; allow more with RINGWAY_JAVA_OPTS=-Xmx8g");
        } else {
            console.error("this is a fault in Ringway; please report it: " + failure);
            List.of(failure.getStackTrace()).forEach(frame -> console.say("  at " + frame));
        }
        return CommandFailure.FAILED;
    }

    @Command(description = "Print a completion script for bash and zsh: source <(ringway completion)")
    record Completion(Console console, CommandLine line) implements Runnable {
        @Override
        public void run() {
            console.print(AutoComplete.bash("ringway", line));
        }
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"ringway " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
