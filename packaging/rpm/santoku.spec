# The files are ready. Any change to them, or to their times, would void the JVM's cache.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global source_date_epoch_from_changelog 0
%global clamp_mtime_to_source_date_epoch 0
%global build_mtime_policy %{nil}
%global _binary_payload w6.gzdio
%global _rpmfilename %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm

Name: santoku
Version: %{santoku_version}
Release: 1
Summary: In-memory database for Redis, Memcached and Tarantool clients
License: Apache-2.0
# The runtime's libraries are private.
AutoReqProv: no
Requires: bash, coreutils, glibc
Requires(pre): /usr/sbin/useradd
Provides: user(santoku), group(santoku)

%description
The server, its tools and its web console, with a Java runtime of their own.

%install
cp -a "%{santoku_files}/." "%{buildroot}"

%pre
getent passwd santoku >/dev/null ||
  useradd --system --user-group --home-dir /var/lib/santoku --shell /sbin/nologin santoku

%preun
if [ "$1" = 0 ] && [ -d /run/systemd/system ]; then
  systemctl disable --now santoku.service || true
fi

%postun
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload || true
fi

%posttrans
# Only now are an older version's jars gone. A new service is not started: a member of a replica
# set needs its settings first.
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload && systemctl try-restart santoku.service || true
fi

%files
/usr/bin/santoku
/usr/lib/santoku
/usr/lib/systemd/system/santoku.service
%dir /usr/share/doc/santoku
%doc /usr/share/doc/santoku/README.md
%doc /usr/share/doc/santoku/docs
%license /usr/share/doc/santoku/LICENSE
%license /usr/share/doc/santoku/licenses
%dir %attr(750, santoku, santoku) /etc/santoku
%config(noreplace) %attr(640, santoku, santoku) /etc/santoku/santoku.conf
%dir %attr(750, santoku, santoku) /var/lib/santoku
