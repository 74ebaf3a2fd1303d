# An overwrite with a downgrade, a new image, a release for another minor, an unknown key, an image from Docker Hub,
# and a version that lacks an image.
images:
- {name: cloud-controller-manager, repository: mirror.example.com/ccm, tag: v1.34.9, targetVersion: 1.34.x, colour: blue}
- {name: cloud-node-manager, repository: team/cnm, tag: v1.33.9, targetVersion: 1.34.x}
- {name: cloud-controller-manager, tag: v1.45.0, targetVersion: 1.45.x}
