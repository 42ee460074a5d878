package dev.ringway.membership.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import java.util.List;

/** The parts that this home's requests are made of. */
final class Requests {
    static final long NO_LEASE = 0;

    private Requests() {}

    static RangeRequest.Builder get(ByteString key) {
        return RangeRequest.newBuilder().setKey(key);
    }

    /** Holds if the key was created in that revision; 0 stands for a key that does not exist. */
    static Compare.Builder createdIn(ByteString key, long revision) {
        return Compare.newBuilder()
                .setKey(key)
                .setTarget(Compare.CompareTarget.CREATE)
                .setCreateRevision(revision);
    }

    static TxnRequest putIf(ByteString key, byte[] value, long lease, Compare.Builder... conditions) {
        TxnRequest.Builder request = TxnRequest.newBuilder();
        List.of(conditions).forEach(request::addCompare);
        PutRequest.Builder put = PutRequest.newBuilder()
                .setKey(key)
                .setValue(ByteString.copyFrom(value))
                .setLease(lease);
        return request.addSuccess(RequestOp.newBuilder().setRequestPut(put)).build();
    }
}
