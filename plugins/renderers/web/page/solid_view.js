// The 3D view, which three.js draws with WebGL.
import * as THREE from "./three.js?token={token}";
import { opacityOf } from "./records.js?token={token}";
import { drawShapes } from "./shapes.js?token={token}";

const vector = (numbers) => new THREE.Vector3(...numbers);
const colorOf = (css) => new THREE.Color(css.slice(0, 7));

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
renderer.shadowMap.type = THREE.PCFSoftShadowMap;

const scene = new THREE.Scene();
const sky = new THREE.HemisphereLight(0xffffff, 0xb3b3b3, 0.6);
const headlight = new THREE.DirectionalLight(0xffffff, 0.17);
const sun = new THREE.DirectionalLight(0xffffff, 0.38);
sky.position.set(0, 0, 1);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.bias = -8e-4; // or a slanting face would shade itself in stripes

// The floor's layers lie in one plane, so they are drawn first and in their order, and hide nothing.
const square = new THREE.PlaneBufferGeometry();
const floorMarks = new THREE.CanvasTexture(document.createElement("canvas"));
floorMarks.anisotropy = renderer.capabilities.getMaxAnisotropy();
const floor = new THREE.Mesh(square, new THREE.MeshBasicMaterial());
const markedFloor = new THREE.Mesh(square, new THREE.MeshBasicMaterial({ map: floorMarks }));
const grid = new THREE.LineSegments(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ opacity: 0.12 }));
const shadows = new THREE.Mesh(square, new THREE.ShadowMaterial({ opacity: 0.24, transparent: false }));
shadows.receiveShadow = true;
[floor, markedFloor, grid, shadows].forEach((layer, k) => {
  Object.assign(layer, { renderOrder: k - 4, frustumCulled: false });
  Object.assign(layer.material, { depthTest: false, depthWrite: false, blending: THREE.CustomBlending });
});
const bodies = new THREE.Group();
const marks = new THREE.Group();
scene.add(sky, headlight, headlight.target, sun, sun.target, floor, markedFloor, grid, shadows, bodies, marks);

// Holds what is on the graphics card for as long as frames go on using it.
class Cache {
  constructor() {
    this.used = new Map();
    this.earlier = new Map();
  }

  get(key, make) {
    if (!this.used.has(key)) this.used.set(key, this.earlier.get(key) || make());
    this.earlier.delete(key);
    return this.used.get(key);
  }

  dropUnused() {
    this.earlier.forEach((thing) => thing.dispose());
    [this.earlier, this.used] = [this.used, new Map()];
  }
}
const cache = new Cache();

function makeGeometry({ positions, normals, uv }) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(normals, 3));
  if (uv.length > 0) geometry.setAttribute("uv", new THREE.BufferAttribute(uv, 2));
  return geometry;
}

function makeTexture(image) {
  const texture = new THREE.CanvasTexture(image, THREE.UVMapping, THREE.RepeatWrapping, THREE.RepeatWrapping);
  return Object.assign(texture, { flipY: false, anisotropy: floorMarks.anisotropy });
}

// All bodies of one form and colour. It has room for a power of two of them.
function makeInstances(frame, { mesh, color }, map, room) {
  const opacity = opacityOf(color);
  const material = new THREE.MeshPhongMaterial({
    color: colorOf(color), map, opacity, transparent: opacity < 1, alphaTest: 0.1 * opacity, side: THREE.DoubleSide, specular: 0x303030,
  });
  const instances = new THREE.InstancedMesh(makeGeometry(frame.resources.get(mesh)), material, room);
  // As a part of its geometry, the buffer of poses is freed with it.
  instances.geometry.setAttribute("poses", instances.instanceMatrix);
  instances.dispose = () => [instances.geometry, material].forEach((thing) => thing.dispose());
  return Object.assign(instances, { frustumCulled: false, castShadow: opacity >= 0.75, receiveShadow: true });
}

function placeBodies(frame) {
  const [position, turn, matrix] = [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Matrix4()];
  const unscaled = vector([1, 1, 1]);
  bodies.children = [];
  for (const group of frame.space.bodies) {
    const map = group.texture ? cache.get(group.texture, () => makeTexture(frame.resources.get(group.texture))) : null;
    const room = THREE.Math.ceilPowerOfTwo(group.count);
    const instances = cache.get([group.mesh, group.color, room].join(), () => makeInstances(frame, group, map, room));
    for (let k = 0; k < group.count; ++k) {
      const at = group.first + 7 * k;
      instances.setMatrixAt(k, matrix.compose(position.fromArray(frame.numbers, at), turn.fromArray(frame.numbers, at + 3), unscaled));
    }
    instances.count = group.count;
    instances.instanceMatrix.needsUpdate = true;
    instances.parent = null;
    bodies.add(instances);
  }
}

function makeDots(numbers, size, depthTest) {
  const geometry = new THREE.BufferGeometry();
  const colors = new Uint8Array((3 * numbers.length) / 4).map((_, k) => numbers[4 * Math.floor(k / 3) + 3] >> (16 - 8 * (k % 3)));
  geometry.setAttribute("position", new THREE.BufferAttribute(numbers, 4));
  geometry.setAttribute("color", new THREE.BufferAttribute(colors, 3, true));
  const material = cache.get(["dots", size, depthTest].join(), () => {
    const made = new THREE.PointsMaterial({ size, sizeAttenuation: false, vertexColors: THREE.VertexColors, depthTest });
    // A dot lies on a surface, which would hide half of it, so it is moved toward the eye.
    made.onBeforeCompile = (shader) => {
      shader.vertexShader = shader.vertexShader.replace(
        "#include <project_vertex>",
        "#include <project_vertex>\ngl_Position = projectionMatrix * vec4(0.995 * mvPosition.xyz, 1.0);",
      );
    };
    return made;
  });
  return new THREE.Points(geometry, material);
}

function makeStrokes(numbers, color, depthTest) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(numbers, 3));
  const looks = { color: colorOf(color), opacity: opacityOf(color), transparent: true, depthTest };
  return new THREE.LineSegments(geometry, cache.get(["strokes", color, depthTest].join(), () => new THREE.LineBasicMaterial(looks)));
}

function placeMarks(frame, point) {
  marks.children.forEach((child) => child.geometry.dispose());
  marks.children = [];
  for (const { isDots, style, size, first, end } of frame.space.marks) {
    const { line, inFront } = frame.styles[style];
    const numbers = frame.numbers.subarray(first, end);
    if (!isDots && !line) continue;
    const made = isDots ? makeDots(numbers, 2 * size * point, !inFront) : makeStrokes(numbers, line, !inFront);
    marks.add(Object.assign(made, { frustumCulled: false, renderOrder: inFront ? 1 : 0 }));
  }
}

function placeGrid(frame) {
  const [halfX, halfY] = frame.half;
  const spacing = frame.space.gridSpacing;
  const firstLine = (axis) => Math.ceil((frame.origin[axis] - frame.half[axis]) / spacing) * spacing - frame.origin[axis];
  const ends = [];
  for (let x = firstLine(0); x <= halfX; x += spacing) ends.push(vector([x, -halfY, 0]), vector([x, halfY, 0]));
  for (let y = firstLine(1); y <= halfY; y += spacing) ends.push(vector([-halfX, y, 0]), vector([halfX, y, 0]));
  grid.geometry.dispose();
  grid.geometry = new THREE.BufferGeometry().setFromPoints(ends);
  grid.material.color = colorOf(frame.ink);
  floor.material.color = colorOf(frame.space.floor);
  floor.scale.set(2 * halfX, 2 * halfY, 1);
}

let placedFrame = null;

export class SolidView {
  constructor(canvas, frame, camera, point) {
    const { space } = frame;
    const distance = space.distance / camera.zoom;
    const azimuth = space.azimuth + camera.turn;
    const elevation = Math.min(Math.max(space.elevation + camera.tilt, 0), Math.PI / 2 - 1e-4);
    const ahead = vector([Math.sin(azimuth), Math.cos(azimuth), -Math.tan(elevation)]).normalize();
    const reach = distance + 4 * Math.hypot(...frame.half);
    const lens = new THREE.PerspectiveCamera((space.angle * 180) / Math.PI, canvas.width / canvas.height, space.mounted ? 0.03 : distance / 50, 2 * reach);
    const target = space.mounted ? vector(space.mounted.target) : vector(space.target).add(vector([...camera.pan, 0]));
    lens.position.copy(space.mounted ? vector(space.mounted.eye) : target.clone().addScaledVector(ahead, -distance));
    lens.up = vector(space.mounted ? space.mounted.up : [0, 0, 1]);
    lens.lookAt(target);
    lens.updateMatrixWorld();
    Object.assign(this, { canvas, frame, point, lens, target, distance: space.mounted ? 4 : distance });
  }

  rayThrough([x, y]) {
    const caster = new THREE.Raycaster();
    caster.setFromCamera({ x: (2 * x) / this.canvas.width - 1, y: 1 - (2 * y) / this.canvas.height }, this.lens);
    return caster;
  }

  // Places count from the frame's origin. These two give null for the sky.
  floorAt(pixel) {
    const leastDescent = 0.02; // nearer the horizon, a pixel is too much of the floor
    const { origin, direction } = this.rayThrough(pixel).ray;
    if (direction.z > -leastDescent) return null;
    return origin.addScaledVector(direction, -origin.z / direction.z).toArray().slice(0, 2);
  }

  placeAt(pixel) {
    const inward = 0.01; // m, so that a place on a body's side is within its outline
    const caster = this.rayThrough(pixel);
    const [hit] = caster.intersectObjects(bodies.children);
    return hit ? hit.point.addScaledVector(caster.ray.direction, inward).toArray().slice(0, 2) : this.floorAt(pixel);
  }

  // The flat shapes and the shadows are drawn for the part of the world round the target.
  coverSurroundings() {
    const { frame, target, distance } = this;
    const side = Math.min(5 * distance, 2 * Math.max(...frame.half));
    const [x, y] = frame.half.map((half, axis) => {
      const slack = Math.max(half - side / 2, 0);
      return Math.min(Math.max(target.getComponent(axis), -slack), slack);
    });
    const [width, height] = frame.half.map((half) => Math.min(2 * half, side));
    markedFloor.visible = frame.flatCount > 0 && !frame.space.mounted;
    markedFloor.position.set(x, y, 0);
    markedFloor.scale.set(width, height, 1);
    if (markedFloor.visible) this.drawFloorMarks([x, y], [width, height]);

    const radius = 0.8 * side + 2; // m
    sun.target.position.set(x, y, 0);
    sun.position.copy(sun.target.position).addScaledVector(vector(frame.space.sun), 2 * radius);
    Object.assign(sun.shadow.camera, { left: -radius, right: radius, bottom: -radius, top: radius, near: 0, far: 4 * radius });
    sun.shadow.camera.updateProjectionMatrix();
    shadows.position.copy(sun.target.position);
    shadows.scale.set(4 * radius, 4 * radius, 1);
  }

  drawFloorMarks([x, y], [width, height]) {
    const pixels = 2048;
    const image = Object.assign(floorMarks.image, { width: pixels, height: pixels });
    const context = image.getContext("2d");
    const scale = pixels / Math.max(width, height);
    const seenScale = this.canvas.height / (2 * Math.tan(this.frame.space.angle / 2) * this.distance);
    context.fillStyle = this.frame.space.floor;
    context.fillRect(0, 0, pixels, pixels);
    context.scale(pixels / (scale * width), pixels / (scale * height));
    drawShapes(context, this.frame, { scale, x: scale * (width / 2 - x), y: scale * (height / 2 + y), point: (this.point * scale) / seenScale });
    floorMarks.needsUpdate = true;
  }

  draw(context) {
    const { canvas, frame, lens } = this;
    if (frame !== placedFrame) {
      placedFrame = frame;
      placeBodies(frame);
      placeMarks(frame, this.point);
      placeGrid(frame);
      cache.dropUnused();
    }
    this.coverSurroundings();
    headlight.position.copy(lens.position);
    headlight.target.position.copy(this.target);
    scene.background = colorOf(frame.background);
    if (renderer.domElement.width !== canvas.width || renderer.domElement.height !== canvas.height) {
      renderer.setSize(canvas.width, canvas.height, false);
    }
    renderer.render(scene, lens);
    context.drawImage(renderer.domElement, 0, 0);

    Object.assign(context, { textAlign: "left", lineJoin: "round" });
    for (const { at, text, size, color, halo, haloWidth } of frame.space.mounted ? [] : frame.space.labels) {
      const seen = vector(at).project(lens);
      if (Math.abs(seen.z) > 1) continue;
      Object.assign(context, { fillStyle: color, font: `${size * this.point}px sans-serif` });
      Object.assign(context, { strokeStyle: halo, lineWidth: haloWidth * this.point });
      const [x, y] = [((1 + seen.x) * canvas.width) / 2, ((1 - seen.y) * canvas.height) / 2];
      if (halo) context.strokeText(text, x, y);
      context.fillText(text, x, y);
    }
  }
}
