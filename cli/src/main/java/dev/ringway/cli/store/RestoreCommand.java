package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Progress;
import dev.ringway.store.transfer.BackupFile;
import dev.ringway.store.transfer.Contents;
import dev.ringway.store.transfer.Transfers;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = {
            "Write a backup's keys to a running store of any size.",
            "The whole file is checked first. A key that the store has with another value is kept and named, and the"
                    + " exit status is then 1."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example: ringway restore monday.backup --map ringway-data/map.json"})
final class RestoreCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "FILE", description = "What 'ringway backup' wrote.")
    Path file = Path.of("");

    @Option(names = "--replace", description = "Overwrite keys that the store has.")
    boolean replace;

    @Option(names = "--check", description = "Only check the file and say what it holds. Needs no store.")
    boolean checkOnly;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    StoreOptions store = new StoreOptions();

    RestoreCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (file.toString().equals("-")) {
            throw CommandFailure.badInput("a backup is read twice, so save standard input to a file first");
        }
        try (BackupFile backup = new BackupFile(file)) {
            if (checkOnly) {
                BackupCommand.print(console, json, "The backup is whole: ", check(backup));
                return 0;
            }
            return store.with(running -> {
                console.say("Restoring " + BackupCommand.describe(check(backup)));
                return new LoadReport(console, json, "Restoring", backup.size(), List.of())
                        .of(onlooker -> Transfers.restore(backup, running, replace, onlooker), List.of());
            });
        }
    }

    private Contents check(BackupFile backup) {
        try (Progress progress = new Progress(console, "Checking", backup.size())) {
            return backup.check(progress::reach);
        }
    }
}
