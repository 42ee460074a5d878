package dev.ringway.store.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.formats.InputException;
import dev.ringway.net.wire.Bytes;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Fuzz;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupFileTest {
    // Never made again: every later release must read it.
    private static final Path FROZEN =
            Checkout.path("store/src/test/resources/dev/ringway/store/transfer/format-1.backup");

    @TempDir
    Path folder;

    private int files;

    private List<Entry> read(byte[] bytes) {
        try (BackupFile file = new BackupFile(Files.write(folder.resolve("backup-" + files++), bytes))) {
            long keys = file.check(done -> {}).keys();
            List<Entry> entries = new ArrayList<>();
            file.read(entries::add, done -> {});
            assertThat(entries).hasSize((int) keys);
            return entries;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Object[] parts(List<Entry> entries) {
        return entries.stream()
                .map(entry -> new Object[] {entry.key(), entry.payload(), entry.deadline()})
                .toArray();
    }

    @Test
    void readsWhatWasWritten() throws IOException {
        Random random = new Random(1);
        List<Entry> entries = new ArrayList<>();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        BackupWriter writer = new BackupWriter(out, "cluster", Instant.EPOCH);
        for (int count = 0; count < 200; count++) {
            Entry entry = new Entry(new byte[random.nextInt(9)], new byte[1 << random.nextInt(18)], random.nextLong());
            random.nextBytes(entry.key());
            random.nextBytes(entry.payload());
            writer.add(entry);
            entries.add(entry);
        }
        writer.finish(Instant.EPOCH);
        assertThat(Arrays.deepEquals(parts(read(out.toByteArray())), parts(entries)))
                .isTrue();
    }

    @Test
    void refusesEveryCutEveryFlippedByteAndAnyAddition() throws IOException {
        byte[] whole = Files.readAllBytes(FROZEN);
        assertThat(read(whole)).hasSize(6);
        for (int at = 0; at < whole.length; at++) {
            byte[] cut = Arrays.copyOf(whole, at);
            assertThatThrownBy(() -> read(cut)).hasMessageContaining("cut off or damaged");
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (1 << (at % 8));
            assertThatThrownBy(() -> read(flipped)).isInstanceOf(InputException.class);
        }
        assertThatThrownBy(() -> read(new Bytes().add(whole).add(whole).toArray()))
                .hasMessageContaining("cut off or damaged");
    }

    @Test
    void namesOtherKindsOfFile() {
        assertThatThrownBy(() -> read(Bytes.of("REDIS0011"))).hasMessageContaining("ringway import");
        assertThatThrownBy(() -> read(Bytes.of("name,address"))).hasMessageContaining("not a Ringway backup");
        assertThatThrownBy(() -> read(Bytes.of("RINGWAY BACKUP\n\2"))).hasMessageContaining("later release");
    }

    @Test
    void unsoundContentUnderASoundChecksumIsReadOrRefused() throws IOException {
        ByteArrayInputStream body =
                new ByteArrayInputStream(Files.readAllBytes(FROZEN), BackupFormat.HEAD_BYTES, 1 << 20);
        Fuzz.run(List.of(new InflaterInputStream(body).readAllBytes()), 500, content -> {
            try (DeflaterInputStream deflated = new DeflaterInputStream(new ByteArrayInputStream(content))) {
                Bytes file = new Bytes().add(BackupFormat.head()).add(deflated.readAllBytes());
                read(file.add(BackupFormat.digest().digest(file.toArray())).toArray());
            } catch (InputException e) {
                assertThat(e).hasMessageContaining("damaged");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
