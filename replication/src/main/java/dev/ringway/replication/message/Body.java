package dev.ringway.replication.message;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.Digest;
import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Sighting;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.data.Version;
import java.util.List;

/** What a message says. Each kind is written as its fixed number and then its fields. */
public sealed interface Body {
    Ack ACK = new Ack();
    Confirm CONFIRM = new Confirm();

    void write(ByteWriter out);

    /** A coordinator's request, which a replica serves only under a term that is not below its promise. */
    sealed interface Fenced extends Body {}

    /** A replica's answer to a fenced request that it accepted. All that it shows is synced. */
    sealed interface Reply extends Body {}

    static Body read(int slot, ByteReader in) {
        int kind = in.int8();
        return switch (kind) {
            case 1 -> new Entry(SlotEntry.read(in));
            case 2 -> new NeedEntry();
            case 3 -> new Prevote();
            case 4 -> new Vote(in.flag(), in.int64(), in.int64());
            case 5 -> new Yield();
            case 6 -> new Refusal(in.int64());
            case 7 -> new Claim(Version.read(in));
            case 8 -> new Store(Key.read(slot, in), KeyRecord.read(in));
            case 9 -> new Store(Key.intentOf(slot), KeyRecord.read(in));
            case 10 -> CONFIRM;
            case 11 -> new Read(Key.read(slot, in), Version.read(in));
            case 12 -> new Erase(Key.read(slot, in), Version.read(in));
            case 13 -> new Compare(HashRange.read(in), Digest.read(in), (int) in.count(Integer.MAX_VALUE));
            case 14 -> ACK;
            case 15 -> new Promise(in.int64(), KeyRecord.read(in));
            case 16 -> new Found(Sighting.read(in), KeyRecord.read(in));
            case 17 -> new Listing(HashRange.read(in), in.list(item -> Listed.read(slot, item)));
            case 18 -> Split.read(in);
            default -> throw in.damaged("there is no message of kind " + kind);
        };
    }

    /** The slot's entry, for a peer that may have an older one. */
    record Entry(SlotEntry entry) implements Body {
        @Override
        public void write(ByteWriter out) {
            entry.write(out.int8(1));
        }
    }

    /** The request's epoch is newer than the sender's entry. */
    record NeedEntry() implements Body {
        @Override
        public void write(ByteWriter out) {
            out.int8(2);
        }
    }

    /** Would a claim be welcome? The message's term is the floor of the asker's epoch. */
    record Prevote() implements Body {
        @Override
        public void write(ByteWriter out) {
            out.int8(3);
        }
    }

    /** Answers a pre-vote, and names the coordinator that the voter hears, or 0. */
    record Vote(boolean yes, long promised, long coordinator) implements Body {
        @Override
        public void write(ByteWriter out) {
            out.int8(4).flag(yes).int64(promised).int64(coordinator);
        }
    }

    /** The sender does not coordinate the slot any longer. */
    record Yield() implements Body {
        @Override
        public void write(ByteWriter out) {
            out.int8(5);
        }
    }

    /** The request's term is below the sender's promise. */
    record Refusal(long promised) implements Body {
        @Override
        public void write(ByteWriter out) {
            out.int8(6).int64(promised);
        }
    }

    /** Asks for a {@link Promise}, and gives the version of the claimant's own intent. */
    record Claim(Version intent) implements Fenced {
        @Override
        public void write(ByteWriter out) {
            intent.write(out.int8(7));
        }
    }

    /** Store this record, or intent, unless a later one is there. */
    record Store(Key key, KeyRecord record) implements Fenced {
        @Override
        public void write(ByteWriter out) {
            if (key.isIntent()) {
                out.int8(9);
            } else {
                key.write(out.int8(8));
            }
            record.write(out);
        }
    }

    /** Is this term still accepted? */
    record Confirm() implements Fenced {
        @Override
        public void write(ByteWriter out) {
            out.int8(10);
        }
    }

    /** Asks what is {@link Found} for the key, with the record itself if it is above {@code known}. */
    record Read(Key key, Version known) implements Fenced {
        @Override
        public void write(ByteWriter out) {
            key.write(out.int8(11));
            known.write(out);
        }
    }

    /** Erase the key if it has exactly this version. It has no reply. */
    record Erase(Key key, Version version) implements Fenced {
        @Override
        public void write(ByteWriter out) {
            key.write(out.int8(12));
            version.write(out);
        }
    }

    /** Asks for an {@link Ack} if the range has this digest, and otherwise for a {@link Listing} or a {@link Split}. */
    record Compare(HashRange range, Digest digest, int records) implements Fenced {
        @Override
        public void write(ByteWriter out) {
            range.write(out.int8(13));
            digest.write(out);
            out.count(records);
        }
    }

    record Ack() implements Reply {
        @Override
        public void write(ByteWriter out) {
            out.int8(14);
        }
    }

    /** Gives the promise before this one, and the intent if it is newer than the claimant's. */
    record Promise(long previous, KeyRecord newerIntent) implements Reply {
        @Override
        public void write(ByteWriter out) {
            newerIntent.write(out.int8(15).int64(previous));
        }
    }

    record Found(Sighting sighting, KeyRecord newer) implements Reply {
        @Override
        public void write(ByteWriter out) {
            sighting.write(out.int8(16));
            newer.write(out);
        }
    }

    /** Every key in the range, which is the one asked for or a first part of it. */
    record Listing(HashRange range, List<Listed> keys) implements Reply {
        @Override
        public void write(ByteWriter out) {
            range.write(out.int8(17));
            out.count(keys.size());
            keys.forEach(listed -> listed.write(out));
        }
    }

    /** A key in a listing, with the bytes that its row takes. */
    record Listed(Key key, Sighting sighting, int size) {
        static Listed read(int slot, ByteReader in) {
            return new Listed(Key.read(slot, in), Sighting.read(in), (int) in.count(Integer.MAX_VALUE));
        }

        void write(ByteWriter out) {
            key.write(out);
            sighting.write(out);
            out.count(size);
        }
    }

    /** The digests of the children of the range, which is the one asked for or a first part of it. */
    record Split(HashRange range, List<Digest> children) implements Reply {
        static Split read(ByteReader in) {
            Split split = new Split(HashRange.read(in), in.list(Digest::read));
            in.require(split.range.canSplit() && split.children.size() == HashRange.FANOUT, "a split is impossible");
            return split;
        }

        @Override
        public void write(ByteWriter out) {
            range.write(out.int8(18));
            out.count(children.size());
            children.forEach(child -> child.write(out));
        }
    }
}
