# shellcheck shell=bash
# Turns $tree into each kind of package, in $packages. Sourced by scripts/package.
# Each keeps the times of the jars, since a JVM may refuse the cache if they have changed.

make_tar() {
  tar --create --gzip --owner=0 --group=0 --numeric-owner --directory="${work:?}" \
    --file="${packages:?}/santoku-${version:?}-linux-$(uname -m).tar.gz" "santoku-$version"
}

make_deb() {
  local files=$work/deb architecture kilobytes
  lay_out_system "$files"
  architecture=$(dpkg --print-architecture)
  kilobytes=$(du -sk "$files" | cut -f1)
  cp "${tree:?}/LICENSE" "$files/usr/share/doc/santoku/copyright"
  install -D -t "$files/DEBIAN" "${root:?}"/packaging/deb/{postinst,prerm,postrm}
  echo /etc/santoku/santoku.conf >"$files/DEBIAN/conffiles"
  sed "s/@VERSION@/$(system_version)/; s/@ARCHITECTURE@/$architecture/; s/@KILOBYTES@/$kilobytes/" \
    "$root/packaging/deb/control" >"$files/DEBIAN/control"
  # With that variable, dpkg-deb would change the times.
  env -u SOURCE_DATE_EPOCH dpkg-deb --root-owner-group -Zgzip -z6 --build "$files" "$packages" >/dev/null
}

make_rpm() {
  lay_out_system "$work/rpm"
  rpmbuild -bb --quiet --define "_topdir $work/rpmbuild" --define "_rpmdir $packages" \
    --define "santoku_version $(system_version)" --define "santoku_files $work/rpm" \
    "$root/packaging/rpm/santoku.spec"
}

# Both formats sort 1.0~SNAPSHOT before 1.0.
system_version() {
  tr - '~' <<<"$version"
}

# Puts the files in directory $1 as they lie on a system that has the package.
lay_out_system() {
  mkdir -p "$1"/usr/{bin,lib/santoku,share/doc/santoku}
  cp -al "$tree"/{bin,lib,runtime,classes.aot} "$1/usr/lib/santoku"
  cp -al "$tree"/{docs,licenses,LICENSE,README.md} "$1/usr/share/doc/santoku"
  ln -s ../lib/santoku/bin/santoku "$1/usr/bin/santoku"
  install -D -m 644 -t "$1/usr/lib/systemd/system" "$root/packaging/santoku.service"
  install -d -m 750 "$1"/{etc,var/lib}/santoku
  sed '1s/.*/# After a change: systemctl restart santoku/
    s|docs/|/usr/share/doc/santoku/&|
    s|^dir .*|dir /var/lib/santoku|
    s|unixsocket santoku.sock|unixsocket /run/santoku/santoku.sock|' \
    "$root/santoku.conf" >"$1/etc/santoku/santoku.conf"
  chmod 640 "$1/etc/santoku/santoku.conf"
}
