#!/bin/busybox sh
# The first process of the virtual machine. It judges in every setting, prints each report, and turns the machine off.
/bin/busybox --install -s /bin
if [ "$1" != switched ]; then
    # The sandbox changes its root, which cannot be done from the kernel's first file system.
    mkdir /new && mount -t tmpfs -o mode=755 root /new
    for entry in /*; do [ "$entry" = /new ] || cp -a "$entry" /new; done
    exec switch_root /new /init switched
fi
mkdir -p /proc /dev /sys
mount -t proc proc /proc
mount -t devtmpfs dev /dev
mount -t sysfs sys /sys
mount -t cgroup2 cgroup /sys/fs/cgroup
echo 'nobody:x:65534:65534::/work:/bin/sh' > /etc/passwd
echo 'root:x:0:0::/root:/bin/sh' >> /etc/passwd
cd /work

# report NAME USER ARGUMENTS
report() {
    rm -f run.json
    su -p "$2" -c "ACCOLADE_CACHE_DIR=/work/cache-$2 /bin/accolade run $3 --languages languages.toml -r run.json" > log 2>&1
    sed 's/^/# /' log
    echo "REPORT $1 $(tr -d '\n' < run.json)"
}

for user in root nobody; do
    chown -R $user /work
    for level in namespaces landlock; do
        while read -r name arguments; do
            report "$user/$level/$name" $user "$arguments --sandbox $level" < /dev/null
        done < runs
    done
done

echo +memory > /sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/container
echo 400M > /sys/fs/cgroup/container/memory.max
echo $$ > /sys/fs/cgroup/container/cgroup.procs
report container root "talk -s talk.sh -m 256 -j 2"
poweroff -f
