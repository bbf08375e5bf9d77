/* The binary interface. Sizes and offsets are in bytes, on 32 and on 64 bits. A line that was released stays. */
/* `KOLARI_REFRESH=1 cargo test --test abi` appends what the headers have gained. */

CONSTANT(KL_ERROR_NULL, -1)
CONSTANT(KL_ERROR_NOT_FINITE, -2)
CONSTANT(KL_ERROR_RANGE, -3)
CONSTANT(KL_ERROR_KIND, -4)
CONSTANT(KL_ERROR_RESERVED, -5)
CONSTANT(KL_ERROR_INDEX, -6)
CONSTANT(KL_ERROR_DEGENERATE, -7)
CONSTANT(KL_ERROR_UNSUPPORTED, -8)
CONSTANT(KL_ERROR_MOVING_MESH, -9)
CONSTANT(KL_ERROR_LAYOUT, -10)
CONSTANT(KL_ERROR_DUPLICATE_ID, -11)
CONSTANT(KL_ERROR_LIMIT, -12)
CONSTANT(KL_ERROR_MEMORY, -13)
CONSTANT(KL_ERROR_IN_USE, -14)
CONSTANT(KL_ERROR_INTERNAL, -15)
CONSTANT(KL_MAX_HULL_POINTS, 250000)
CONSTANT(KL_SPHERE, 1)
CONSTANT(KL_BOX, 2)
CONSTANT(KL_CAPSULE, 3)
CONSTANT(KL_CYLINDER, 4)
CONSTANT(KL_CONE, 5)
CONSTANT(KL_PLANE, 6)
CONSTANT(KL_HULL, 7)
CONSTANT(KL_MESH, 8)
CONSTANT(KL_COMPOUND, 9)
CONSTANT(KL_SENSOR, 1)
CONSTANT(KL_ENGINE_MOVES, 2)
CONSTANT(KL_BODY_POINTERS, 1)
CONSTANT(KL_SHAPE_POINTER, 2)
CONSTANT(KL_XYZW, 4)
CONSTANT(KL_DIAGONAL_INERTIA, 8)
CONSTANT(KL_NO_SLEEP, 1)
typedef void (*KlErrorCallback)(const char *routine, int error, void *user);
int klVersion(void);
const char *klErrorText(int error);
void klSetErrorCallback(KlErrorCallback callback, void *user);
typedef void *(*KlAllocate)(size_t size, void *user);
typedef void (*KlFree)(void *block, size_t size, void *user);
int klSetAllocator(KlAllocate allocate, KlFree release, void *user);
typedef struct KlGeometry2D KlGeometry2D;
typedef struct KlGeometry3D KlGeometry3D;
int klHullCreate3D(KlGeometry3D **out, const float *points, int count);
int klHullCreate2D(KlGeometry2D **out, const float *points, int count);
int klHullPoints3D(const KlGeometry3D *hull, float *points, int capacity);
int klHullPoints2D(const KlGeometry2D *hull, float *points, int capacity);
int klHullFaces3D(const KlGeometry3D *hull, int *list, int capacity);
int klHullFaces2D(const KlGeometry2D *hull, int *list, int capacity);
void klGeometryDestroy3D(KlGeometry3D *geometry);
void klGeometryDestroy2D(KlGeometry2D *geometry);
MEMBER(KlShape3D, kind, int, 0, 0)
MEMBER(KlShape3D, size, float[3], 4, 4)
MEMBER(KlShape3D, offset, float[3], 16, 16)
MEMBER(KlShape3D, rotation, float[4], 28, 28)
MEMBER(KlShape3D, geometry, const KlGeometry3D *, 48, 48)
STRUCT(KlShape3D, 52, 56)
MEMBER(KlMass3D, mass, float, 0, 0)
MEMBER(KlMass3D, center, float[3], 4, 4)
MEMBER(KlMass3D, inertia, float[9], 16, 16)
STRUCT(KlMass3D, 52, 52)
MEMBER(KlShape2D, kind, int, 0, 0)
MEMBER(KlShape2D, size, float[2], 4, 4)
MEMBER(KlShape2D, offset, float[2], 12, 12)
MEMBER(KlShape2D, rotation, float, 20, 20)
MEMBER(KlShape2D, geometry, const KlGeometry2D *, 32, 32)
STRUCT(KlShape2D, 36, 40)
MEMBER(KlMass2D, mass, float, 0, 0)
MEMBER(KlMass2D, center, float[2], 4, 4)
MEMBER(KlMass2D, inertia, float, 12, 12)
STRUCT(KlMass2D, 16, 16)
int klBounds3D(const KlShape3D *s, const float p[3], const float q[4], float lower[3], float upper[3]);
int klBounds2D(const KlShape2D *s, const float p[2], float angle, float lower[2], float upper[2]);
int klMeshCreate3D(KlGeometry3D **out, const float *points, int count, const int *indices, int triangleCount);
int klMeshCreate2D(KlGeometry2D **out, const float *points, int count, const int *indices, int segmentCount);
int klCompoundCreate3D(KlGeometry3D **out, const KlShape3D *children, int count);
int klCompoundCreate2D(KlGeometry2D **out, const KlShape2D *children, int count);
MEMBER(KlPoint3D, p1, float[3], 0, 0)
MEMBER(KlPoint3D, p2, float[3], 12, 12)
MEMBER(KlPoint3D, depth, float, 24, 24)
MEMBER(KlPoint3D, id, unsigned int, 28, 28)
STRUCT(KlPoint3D, 32, 32)
MEMBER(KlManifold3D, normal, float[3], 0, 0)
MEMBER(KlManifold3D, count, int, 12, 12)
MEMBER(KlManifold3D, child, int[2], 16, 16)
MEMBER(KlManifold3D, triangle, int[2], 24, 24)
MEMBER(KlManifold3D, points, KlPoint3D[4], 32, 32)
STRUCT(KlManifold3D, 160, 160)
MEMBER(KlPoint2D, p1, float[2], 0, 0)
MEMBER(KlPoint2D, p2, float[2], 8, 8)
MEMBER(KlPoint2D, depth, float, 16, 16)
MEMBER(KlPoint2D, id, unsigned int, 20, 20)
STRUCT(KlPoint2D, 24, 24)
MEMBER(KlManifold2D, normal, float[2], 0, 0)
MEMBER(KlManifold2D, count, int, 8, 8)
MEMBER(KlManifold2D, child, int[2], 12, 12)
MEMBER(KlManifold2D, triangle, int[2], 20, 20)
MEMBER(KlManifold2D, points, KlPoint2D[2], 28, 28)
STRUCT(KlManifold2D, 76, 76)
MEMBER(KlSeparation3D, distance, float, 0, 0)
MEMBER(KlSeparation3D, normal, float[3], 4, 4)
MEMBER(KlSeparation3D, p1, float[3], 16, 16)
MEMBER(KlSeparation3D, p2, float[3], 28, 28)
MEMBER(KlSeparation3D, child, int[2], 40, 40)
MEMBER(KlSeparation3D, triangle, int[2], 48, 48)
STRUCT(KlSeparation3D, 64, 64)
MEMBER(KlSeparation2D, distance, float, 0, 0)
MEMBER(KlSeparation2D, normal, float[2], 4, 4)
MEMBER(KlSeparation2D, p1, float[2], 12, 12)
MEMBER(KlSeparation2D, p2, float[2], 20, 20)
MEMBER(KlSeparation2D, child, int[2], 28, 28)
MEMBER(KlSeparation2D, triangle, int[2], 36, 36)
STRUCT(KlSeparation2D, 52, 52)
MEMBER(KlHit3D, t, float, 0, 0)
MEMBER(KlHit3D, point, float[3], 4, 4)
MEMBER(KlHit3D, normal, float[3], 16, 16)
MEMBER(KlHit3D, startedInside, int, 28, 28)
MEMBER(KlHit3D, body, int, 32, 32)
MEMBER(KlHit3D, child, int, 36, 36)
MEMBER(KlHit3D, triangle, int, 40, 40)
STRUCT(KlHit3D, 48, 48)
MEMBER(KlHit2D, t, float, 0, 0)
MEMBER(KlHit2D, point, float[2], 4, 4)
MEMBER(KlHit2D, normal, float[2], 12, 12)
MEMBER(KlHit2D, startedInside, int, 20, 20)
MEMBER(KlHit2D, body, int, 24, 24)
MEMBER(KlHit2D, child, int, 28, 28)
MEMBER(KlHit2D, triangle, int, 32, 32)
STRUCT(KlHit2D, 40, 40)
int klRayCast3D(const KlShape3D *s, const float p[3], const float q[4], const float origin[3], const float direction[3], float maxT, KlHit3D *hit);
int klRayCast2D(const KlShape2D *s, const float p[2], float angle, const float origin[2], const float direction[2], float maxT, KlHit2D *hit);
int klSweep3D(const KlShape3D *s1, const float p1[3], const float q1[4], const float v1[3], const float w1[3], const KlShape3D *s2, const float p2[3], const float q2[4], const float v2[3], const float w2[3], float maxT, KlHit3D *hit);
int klSweep2D(const KlShape2D *s1, const float p1[2], float angle1, const float v1[2], float w1, const KlShape2D *s2, const float p2[2], float angle2, const float v2[2], float w2, float maxT, KlHit2D *hit);
MEMBER(KlBody3D, position, float[3], 0, 0)
MEMBER(KlBody3D, velocity, float[3], 12, 12)
MEMBER(KlBody3D, orientation, float[4], 24, 24)
MEMBER(KlBody3D, angularVelocity, float[3], 40, 40)
MEMBER(KlBody3D, inverseMass, float, 52, 52)
MEMBER(KlBody3D, inverseMomentOfInertia, float[9], 56, 56)
MEMBER(KlBody3D, id, unsigned int, 92, 92)
MEMBER(KlBody3D, shape, KlShape3D, 96, 96)
MEMBER(KlBody3D, force, float[3], 148, 152)
MEMBER(KlBody3D, torque, float[3], 160, 164)
MEMBER(KlBody3D, friction, float, 172, 176)
MEMBER(KlBody3D, restitution, float, 176, 180)
MEMBER(KlBody3D, category, unsigned int, 180, 184)
MEMBER(KlBody3D, ignore, unsigned int, 184, 188)
MEMBER(KlBody3D, flags, unsigned int, 188, 192)
STRUCT(KlBody3D, 220, 224)
MEMBER(KlBody2D, position, float[2], 0, 0)
MEMBER(KlBody2D, velocity, float[2], 8, 8)
MEMBER(KlBody2D, orientation, float, 16, 16)
MEMBER(KlBody2D, angularVelocity, float, 20, 20)
MEMBER(KlBody2D, inverseMass, float, 24, 24)
MEMBER(KlBody2D, inverseMomentOfInertia, float, 28, 28)
MEMBER(KlBody2D, shape, KlShape2D, 32, 32)
MEMBER(KlBody2D, id, unsigned int, 68, 72)
MEMBER(KlBody2D, force, float[2], 72, 76)
MEMBER(KlBody2D, torque, float, 80, 84)
MEMBER(KlBody2D, friction, float, 84, 88)
MEMBER(KlBody2D, restitution, float, 88, 92)
MEMBER(KlBody2D, category, unsigned int, 92, 96)
MEMBER(KlBody2D, ignore, unsigned int, 96, 100)
MEMBER(KlBody2D, flags, unsigned int, 100, 104)
STRUCT(KlBody2D, 124, 128)
int klBodyInit3D(KlBody3D *body, const KlShape3D *shape, float density);
int klBodyInit2D(KlBody2D *body, const KlShape2D *shape, float density);
MEMBER(KlLayout, structSize, size_t, 0, 0)
MEMBER(KlLayout, stride, size_t, 4, 8)
MEMBER(KlLayout, options, unsigned int, 8, 16)
MEMBER(KlLayout, position, int, 12, 20)
MEMBER(KlLayout, velocity, int, 16, 24)
MEMBER(KlLayout, orientation, int, 20, 28)
MEMBER(KlLayout, angularVelocity, int, 24, 32)
MEMBER(KlLayout, inverseMass, int, 28, 36)
MEMBER(KlLayout, inverseMomentOfInertia, int, 32, 40)
MEMBER(KlLayout, id, int, 36, 44)
MEMBER(KlLayout, shape, int, 40, 48)
MEMBER(KlLayout, force, int, 44, 52)
MEMBER(KlLayout, torque, int, 48, 56)
MEMBER(KlLayout, friction, int, 52, 60)
MEMBER(KlLayout, restitution, int, 56, 64)
MEMBER(KlLayout, category, int, 60, 68)
MEMBER(KlLayout, ignore, int, 64, 72)
MEMBER(KlLayout, flags, int, 68, 76)
GROWING_STRUCT(KlLayout, 72, 80)
int klLayoutInit(KlLayout *layout, size_t structSize);
int klDefaultSettings3D(KlSettings3D *settings, size_t structSize);
int klDefaultSettings2D(KlSettings2D *settings, size_t structSize);
typedef struct KlScene2D KlScene2D;
typedef struct KlScene3D KlScene3D;
int klSceneCreate3D(KlScene3D **out, const KlSettings3D *settings);
int klSceneCreate2D(KlScene2D **out, const KlSettings2D *settings);
int klSceneConfigure3D(KlScene3D *scene, const KlSettings3D *settings);
int klSceneConfigure2D(KlScene2D *scene, const KlSettings2D *settings);
void klSceneReset3D(KlScene3D *scene);
void klSceneReset2D(KlScene2D *scene);
void klSceneDestroy3D(KlScene3D *scene);
void klSceneDestroy2D(KlScene2D *scene);
int klSimdWidth(void);
MEMBER(KlBadBody, index, int, 0, 0)
MEMBER(KlBadBody, error, int, 4, 4)
STRUCT(KlBadBody, 8, 8)
MEMBER(KlEvent, began, int, 0, 0)
MEMBER(KlEvent, bodies, int[2], 4, 4)
MEMBER(KlEvent, ids, unsigned int[2], 12, 12)
MEMBER(KlEvent, flags, unsigned int, 20, 20)
STRUCT(KlEvent, 32, 32)
int klStep3D(KlScene3D *scene, void *bodies, int count, float dt);
int klStep2D(KlScene2D *scene, void *bodies, int count, float dt);
int klBadBodies3D(const KlScene3D *scene, KlBadBody *bad, int capacity);
int klBadBodies2D(const KlScene2D *scene, KlBadBody *bad, int capacity);
int klSceneEvents3D(const KlScene3D *scene, KlEvent *events, int capacity);
int klSceneEvents2D(const KlScene2D *scene, KlEvent *events, int capacity);
int klIsAsleep3D(const KlScene3D *scene, int index);
int klIsAsleep2D(const KlScene2D *scene, int index);
MEMBER(KlContact3D, bodies, int[2], 0, 0)
MEMBER(KlContact3D, ids, unsigned int[2], 8, 8)
MEMBER(KlContact3D, manifold, KlManifold3D, 16, 16)
MEMBER(KlContact3D, impulses, float[4], 176, 176)
MEMBER(KlContact3D, friction, float[3], 192, 192)
MEMBER(KlContact3D, flags, unsigned int, 204, 204)
STRUCT(KlContact3D, 224, 224)
MEMBER(KlContact2D, bodies, int[2], 0, 0)
MEMBER(KlContact2D, ids, unsigned int[2], 8, 8)
MEMBER(KlContact2D, manifold, KlManifold2D, 16, 16)
MEMBER(KlContact2D, impulses, float[2], 92, 92)
MEMBER(KlContact2D, friction, float[2], 100, 100)
MEMBER(KlContact2D, flags, unsigned int, 108, 108)
STRUCT(KlContact2D, 128, 128)
int klSceneContacts3D(const KlScene3D *scene, KlContact3D *contacts, int capacity);
int klSceneContacts2D(const KlScene2D *scene, KlContact2D *contacts, int capacity);
int klFindPairs3D(KlScene3D *scene, const void *bodies, int count, float margin, int *pairs, int capacity);
int klFindPairs2D(KlScene2D *scene, const void *bodies, int count, float margin, int *pairs, int capacity);
int klFindContacts3D(KlScene3D *scene, const void *bodies, int count, float margin, KlContact3D *contacts, int capacity);
int klFindContacts2D(KlScene2D *scene, const void *bodies, int count, float margin, KlContact2D *contacts, int capacity);
int klResolveContacts3D(KlScene3D *scene, void *bodies, int count, KlContact3D *contacts, int contactCount, float dt);
int klResolveContacts2D(KlScene2D *scene, void *bodies, int count, KlContact2D *contacts, int contactCount, float dt);
int klIntegrate3D(KlScene3D *scene, void *bodies, int count, float dt);
int klIntegrate2D(KlScene2D *scene, void *bodies, int count, float dt);
int klCollidePairs3D(KlScene3D *scene, const void *bodies, int count, const int *pairs, int pairCount, float margin, KlManifold3D *manifolds);
int klCollidePairs2D(KlScene2D *scene, const void *bodies, int count, const int *pairs, int pairCount, float margin, KlManifold2D *manifolds);
int klSceneUpdate3D(KlScene3D *scene, const void *bodies, int count);
int klSceneUpdate2D(KlScene2D *scene, const void *bodies, int count);
int circleCircleIntersection(const float p1[2], float r1, const float p2[2], float r2, float i1[2], float i2[2], float normal[2]);
int circleCircleIntersectionDeep(const float p1[2], float r1, const float p2[2], float r2, float i1[2], float i2[2], float normal[2]);
int sphereSphereIntersection(const float p1[3], float r1, const float p2[3], float r2, float i1[3], float i2[3], float normal[3]);
int sphereSphereIntersectionDeep(const float p1[3], float r1, const float p2[3], float r2, float i1[3], float i2[3], float normal[3]);
int circleRectIntersection(const float p1[2], float r1, const float p2[2], const float r2[2], float a, float i1[2], float i2[2], float normal[2]);
int circleRectIntersectionDeep(const float p1[2], float r1, const float p2[2], const float r2[2], float a, float i1[2], float i2[2], float normal[2]);
int sphereBoxIntersection(const float p1[3], float r1, const float p2[3], const float r2[3], const float q[4], float i1[3], float i2[3], float normal[3]);
int sphereBoxIntersectionDeep(const float p1[3], float r1, const float p2[3], const float r2[3], const float q[4], float i1[3], float i2[3], float normal[3]);
int rectRectIntersection(const float p1[2], const float r1[2], float a1, const float p2[2], const float r2[2], float a2, float *i1, float *i2, float normal[2], int *iCount);
int rectRectIntersectionDeep(const float p1[2], const float r1[2], float a1, const float p2[2], const float r2[2], float a2, float *i1, float *i2, float normal[2], int *iCount);
int boxBoxIntersection(const float p1[3], const float r1[3], const float q1[4], const float p2[3], const float r2[3], const float q2[4], float *i1, float *i2, float normal[3], int *iCount);
int boxBoxIntersectionDeep(const float p1[3], const float r1[3], const float q1[4], const float p2[3], const float r2[3], const float q2[4], float *i1, float *i2, float normal[3], int *iCount);
MEMBER(KlLegacyBody2D, position, float[2], 0, 0)
MEMBER(KlLegacyBody2D, velocity, float[2], 8, 8)
MEMBER(KlLegacyBody2D, orientation, float, 16, 16)
MEMBER(KlLegacyBody2D, angularVelocity, float, 20, 20)
MEMBER(KlLegacyBody2D, inverseMass, float, 24, 24)
MEMBER(KlLegacyBody2D, inverseMomentOfInertia, float, 28, 28)
STRUCT(KlLegacyBody2D, 32, 32)
MEMBER(KlLegacyBody3D, position, float[3], 0, 0)
MEMBER(KlLegacyBody3D, velocity, float[3], 12, 12)
MEMBER(KlLegacyBody3D, orientation, float[4], 24, 24)
MEMBER(KlLegacyBody3D, angularVelocity, float[3], 40, 40)
MEMBER(KlLegacyBody3D, inverseMass, float, 52, 52)
MEMBER(KlLegacyBody3D, inverseMomentOfInertia, float[9], 56, 56)
STRUCT(KlLegacyBody3D, 92, 92)
void computeImpulse2D(float impulse[2], float e, const float v1[2], const float v2[2], const float p[2], const float n[2], const KlLegacyBody2D *b1, const KlLegacyBody2D *b2);
void computeImpulse3D(float impulse[3], float e, const float v1[3], const float v2[3], const float p[3], const float n[3], const KlLegacyBody3D *b1, const KlLegacyBody3D *b2);
void applyImpulseToBody2D(KlLegacyBody2D *b, const float impulse[2], const float p[2]);
void applyImpulseToBody3D(KlLegacyBody3D *b, const float impulse[3], const float p[3]);
void pointVelocity2D(float result[2], const float p[2], const KlLegacyBody2D *b);
void pointVelocity3D(float result[3], const float p[3], const KlLegacyBody3D *b);
void extractXAxisFromAngle(float x[2], float a);
void extractYAxisFromAngle(float y[2], float a);
void extractXAxisFromQuaternion(float v[3], const float q[4]);
void extractYAxisFromQuaternion(float v[3], const float q[4]);
void extractZAxisFromQuaternion(float v[3], const float q[4]);
int isPointInFrontOfLine(const float p[2], const float lineOrigin[2], const float lineNormal[2]);
int isPointInFrontOfPlane(const float p[3], const float planeOrigin[3], const float planeNormal[3]);
void closestPointOnLineSegment2D(float result[2], const float a[2], const float b[2], const float p[2]);
void closestPointOnLineSegment3D(float result[3], const float a[3], const float b[3], const float p[3]);
void closestPointOnQuad(float result[3], const float c1[3], const float c2[3], const float c3[3], const float c4[3], const float p[3]);
void closestPointsOnLines(const float line1Origin[3], const float line1Direction[3], const float line2Origin[3], const float line2Direction[3], float result1[3], float result2[3]);
void clipLineSegmentToRect(const float a[2], const float b[2], const float rectOrigin[2], const float rectXAxis[2], const float rectYAxis[2], const float rectRadius[2], float *result);
void clipLineSegmentToBox(const float a[3], const float b[3], const float boxOrigin[3], const float boxXAxis[3], const float boxYAxis[3], const float boxZAxis[3], const float boxRadius[3], float *result);
void clipQuadToBox(const float c1[3], const float c2[3], const float c3[3], const float c4[3], const float boxOrigin[3], const float boxXAxis[3], const float boxYAxis[3], const float boxZAxis[3], const float boxRadius[3], float *result, int *count);
int klMass3D(const KlShape3D *shape, float density, KlMass3D *mass);
int klMass2D(const KlShape2D *shape, float density, KlMass2D *mass);
int klCollide3D(const KlShape3D *s1, const float p1[3], const float q1[4], const KlShape3D *s2, const float p2[3], const float q2[4], float margin, KlManifold3D *manifolds, int capacity);
int klCollide2D(const KlShape2D *s1, const float p1[2], float angle1, const KlShape2D *s2, const float p2[2], float angle2, float margin, KlManifold2D *manifolds, int capacity);
int klDistance3D(const KlShape3D *s1, const float p1[3], const float q1[4], const KlShape3D *s2, const float p2[3], const float q2[4], KlSeparation3D *separation);
int klDistance2D(const KlShape2D *s1, const float p1[2], float angle1, const KlShape2D *s2, const float p2[2], float angle2, KlSeparation2D *separation);
int klApplyImpulse3D(KlBody3D *body, const float impulse[3], const float point[3]);
int klApplyImpulse2D(KlBody2D *body, const float impulse[2], const float point[2]);
MEMBER(KlSettings3D, structSize, size_t, 0, 0)
MEMBER(KlSettings3D, layout, const KlLayout *, 4, 8)
MEMBER(KlSettings3D, gravity, float[3], 8, 16)
MEMBER(KlSettings3D, unitsPerMeter, float, 20, 28)
MEMBER(KlSettings3D, bounceThreshold, float, 24, 32)
MEMBER(KlSettings3D, flags, unsigned int, 28, 36)
MEMBER(KlSettings3D, substeps, int, 32, 40)
MEMBER(KlSettings3D, iterations, int, 36, 44)
MEMBER(KlSettings3D, linearDamping, float, 40, 48)
MEMBER(KlSettings3D, angularDamping, float, 44, 52)
GROWING_STRUCT(KlSettings3D, 48, 56)
MEMBER(KlSettings2D, structSize, size_t, 0, 0)
MEMBER(KlSettings2D, layout, const KlLayout *, 4, 8)
MEMBER(KlSettings2D, gravity, float[2], 8, 16)
MEMBER(KlSettings2D, unitsPerMeter, float, 16, 24)
MEMBER(KlSettings2D, bounceThreshold, float, 20, 28)
MEMBER(KlSettings2D, flags, unsigned int, 24, 32)
MEMBER(KlSettings2D, substeps, int, 28, 36)
MEMBER(KlSettings2D, iterations, int, 32, 40)
MEMBER(KlSettings2D, linearDamping, float, 36, 44)
MEMBER(KlSettings2D, angularDamping, float, 40, 48)
GROWING_STRUCT(KlSettings2D, 48, 56)
MEMBER(KlIgnore, body, const void *, 0, 0)
MEMBER(KlIgnore, category, unsigned int, 4, 8)
MEMBER(KlIgnore, flags, unsigned int, 8, 12)
STRUCT(KlIgnore, 28, 32)
int klSceneRayCast3D(const KlScene3D *scene, const void *bodies, int count, const float origin[3], const float direction[3], float maxT, const KlIgnore *ignore, KlHit3D *hit);
int klSceneRayCast2D(const KlScene2D *scene, const void *bodies, int count, const float origin[2], const float direction[2], float maxT, const KlIgnore *ignore, KlHit2D *hit);
int klSceneSweep3D(const KlScene3D *scene, const void *bodies, int count, const KlShape3D *s, const float p[3], const float q[4], const float v[3], float maxT, const KlIgnore *ignore, KlHit3D *hit);
int klSceneSweep2D(const KlScene2D *scene, const void *bodies, int count, const KlShape2D *s, const float p[2], float angle, const float v[2], float maxT, const KlIgnore *ignore, KlHit2D *hit);
int klSceneOverlap3D(const KlScene3D *scene, const void *bodies, int count, const KlShape3D *s, const float p[3], const float q[4], const KlIgnore *ignore, int *found, int capacity);
int klSceneOverlap2D(const KlScene2D *scene, const void *bodies, int count, const KlShape2D *s, const float p[2], float angle, const KlIgnore *ignore, int *found, int capacity);
CONSTANT(KL_MESH_CLOCKWISE, 1)
CONSTANT(KL_MESH_TWO_SIDED, 2)
int klMeshCreateWithFlags3D(KlGeometry3D **out, const float *points, int count, const int *indices, int triangleCount, int flags);
int klMeshCreateWithFlags2D(KlGeometry2D **out, const float *points, int count, const int *indices, int segmentCount, int flags);
CONSTANT(KL_TOLD_CHANGES, 2)
int klSceneChanged3D(KlScene3D *scene, const int *indices, int count);
int klSceneChanged2D(KlScene2D *scene, const int *indices, int count);
CONSTANT(KL_SCALE_GRAVITY, 4)
CONSTANT(KL_HOOK, 8)
CONSTANT(KL_ONE_WAY, 16)
CONSTANT(KL_SENSED, 32)
MEMBER(KlBody3D, linearDamping, float, 192, 196)
MEMBER(KlBody3D, angularDamping, float, 196, 200)
MEMBER(KlBody3D, gravityScale, float, 200, 204)
MEMBER(KlBody3D, rollingResistance, float, 204, 208)
MEMBER(KlBody2D, linearDamping, float, 104, 108)
MEMBER(KlBody2D, angularDamping, float, 108, 112)
MEMBER(KlBody2D, gravityScale, float, 112, 116)
MEMBER(KlBody2D, rollingResistance, float, 116, 120)
MEMBER(KlLayout, linearDamping, int, 72, 80)
MEMBER(KlLayout, angularDamping, int, 76, 84)
MEMBER(KlLayout, gravityScale, int, 80, 88)
MEMBER(KlLayout, rollingResistance, int, 84, 92)
CONSTANT(KL_DOUBLES, 16)
CONSTANT(KL_MATRIX, 32)
CONSTANT(KL_TRANSPOSED, 64)
CONSTANT(KL_MOMENTA, 128)
CONSTANT(KL_MASS, 256)
CONSTANT(KL_MASK, 512)
MEMBER(KlLayout, centerOfMass, int, 88, 96)
MEMBER(KlLayout, rowStride, int, 92, 100)
GROWING_STRUCT(KlLayout, 96, 104)
int klSceneApplyImpulse3D(KlScene3D *scene, void *bodies, int count, int index, const float impulse[3], const float point[3]);
int klSceneApplyImpulse2D(KlScene2D *scene, void *bodies, int count, int index, const float impulse[2], const float point[2]);
const char *klBadMember3D(const KlScene3D *scene, int index);
const char *klBadMember2D(const KlScene2D *scene, int index);
CONSTANT(KL_MIX_GEOMETRIC, 1)
CONSTANT(KL_MIX_AVERAGE, 2)
CONSTANT(KL_MIX_MIN, 3)
CONSTANT(KL_MIX_MAX, 4)
CONSTANT(KL_MIX_PRODUCT, 5)
MEMBER(KlContactRule3D, enabled, int, 0, 0)
MEMBER(KlContactRule3D, friction, float, 4, 4)
MEMBER(KlContactRule3D, restitution, float, 8, 8)
MEMBER(KlContactRule3D, surfaceVelocity, float[3], 12, 12)
STRUCT(KlContactRule3D, 40, 40)
typedef void (*KlContactHook3D)(const KlContact3D *contact, KlContactRule3D *rule, void *user);
MEMBER(KlContactRule2D, enabled, int, 0, 0)
MEMBER(KlContactRule2D, friction, float, 4, 4)
MEMBER(KlContactRule2D, restitution, float, 8, 8)
MEMBER(KlContactRule2D, surfaceVelocity, float[2], 12, 12)
STRUCT(KlContactRule2D, 36, 36)
typedef void (*KlContactHook2D)(const KlContact2D *contact, KlContactRule2D *rule, void *user);
MEMBER(KlSettings3D, unitsPerSecond, float, 48, 56)
MEMBER(KlSettings3D, contactHertz, float, 52, 60)
MEMBER(KlSettings3D, frictionMix, int, 56, 64)
MEMBER(KlSettings3D, restitutionMix, int, 60, 68)
MEMBER(KlSettings3D, contactHook, KlContactHook3D, 64, 72)
MEMBER(KlSettings3D, contactHookUser, void *, 68, 80)
GROWING_STRUCT(KlSettings3D, 72, 88)
MEMBER(KlSettings2D, unitsPerSecond, float, 48, 56)
MEMBER(KlSettings2D, contactHertz, float, 52, 60)
MEMBER(KlSettings2D, frictionMix, int, 56, 64)
MEMBER(KlSettings2D, restitutionMix, int, 60, 68)
MEMBER(KlSettings2D, contactHook, KlContactHook2D, 64, 72)
MEMBER(KlSettings2D, contactHookUser, void *, 68, 80)
GROWING_STRUCT(KlSettings2D, 72, 88)
CONSTANT(KL_UNLIMITED, 1e18f)
CONSTANT(KL_MAX_JOINTS, 16777216)
CONSTANT(KL_HINGE, 1)
CONSTANT(KL_SLIDER, 2)
CONSTANT(KL_BALL_JOINT, 3)
CONSTANT(KL_WELD, 4)
CONSTANT(KL_ROD, 5)
CONSTANT(KL_WHEEL, 6)
CONSTANT(KL_LOOSE, 7)
CONSTANT(KL_JOINT_COLLIDE, 1)
MEMBER(KlAxis, lower, float, 0, 0)
MEMBER(KlAxis, upper, float, 4, 4)
MEMBER(KlAxis, target, float, 8, 8)
MEMBER(KlAxis, hertz, float, 12, 12)
MEMBER(KlAxis, dampingRatio, float, 16, 16)
MEMBER(KlAxis, maxSpringForce, float, 20, 20)
MEMBER(KlAxis, speed, float, 24, 24)
MEMBER(KlAxis, maxMotorForce, float, 28, 28)
STRUCT(KlAxis, 32, 32)
MEMBER(KlJoint3D, bodies, int[2], 0, 0)
MEMBER(KlJoint3D, ids, unsigned int[2], 8, 8)
MEMBER(KlJoint3D, id, unsigned int, 16, 16)
MEMBER(KlJoint3D, flags, unsigned int, 20, 20)
MEMBER(KlJoint3D, anchor, float[2][3], 24, 24)
MEMBER(KlJoint3D, frame, float[2][4], 48, 48)
MEMBER(KlJoint3D, slide, KlAxis[3], 80, 80)
MEMBER(KlJoint3D, turn, KlAxis[3], 176, 176)
MEMBER(KlJoint3D, distance, KlAxis, 272, 272)
MEMBER(KlJoint3D, breakForce, float, 304, 304)
MEMBER(KlJoint3D, breakTorque, float, 308, 308)
STRUCT(KlJoint3D, 336, 336)
MEMBER(KlJoint2D, bodies, int[2], 0, 0)
MEMBER(KlJoint2D, ids, unsigned int[2], 8, 8)
MEMBER(KlJoint2D, id, unsigned int, 16, 16)
MEMBER(KlJoint2D, flags, unsigned int, 20, 20)
MEMBER(KlJoint2D, anchor, float[2][2], 24, 24)
MEMBER(KlJoint2D, frame, float[2], 40, 40)
MEMBER(KlJoint2D, slide, KlAxis[2], 48, 48)
MEMBER(KlJoint2D, turn, KlAxis[1], 112, 112)
MEMBER(KlJoint2D, distance, KlAxis, 144, 144)
MEMBER(KlJoint2D, breakForce, float, 176, 176)
MEMBER(KlJoint2D, breakTorque, float, 180, 180)
STRUCT(KlJoint2D, 208, 208)
MEMBER(KlJointState3D, slide, float[3], 0, 0)
MEMBER(KlJointState3D, turn, float[3], 12, 12)
MEMBER(KlJointState3D, distance, float, 24, 24)
MEMBER(KlJointState3D, force, float[3], 28, 28)
MEMBER(KlJointState3D, torque, float[3], 40, 40)
MEMBER(KlJointState3D, broken, int, 52, 52)
MEMBER(KlJointState3D, error, int, 56, 56)
STRUCT(KlJointState3D, 72, 72)
MEMBER(KlJointState2D, slide, float[2], 0, 0)
MEMBER(KlJointState2D, turn, float[1], 8, 8)
MEMBER(KlJointState2D, distance, float, 12, 12)
MEMBER(KlJointState2D, force, float[2], 16, 16)
MEMBER(KlJointState2D, torque, float[1], 24, 24)
MEMBER(KlJointState2D, broken, int, 28, 28)
MEMBER(KlJointState2D, error, int, 32, 32)
STRUCT(KlJointState2D, 48, 48)
int klJointInit3D(KlJoint3D *joint, int kind, const KlScene3D *scene, const void *bodies, int count, int first, int second, const float anchor1[3], const float anchor2[3], const float xAxis[3], const float yAxis[3]);
int klJointInit2D(KlJoint2D *joint, int kind, const KlScene2D *scene, const void *bodies, int count, int first, int second, const float anchor1[2], const float anchor2[2], const float xAxis[2]);
int klSceneSetJoints3D(KlScene3D *scene, const KlJoint3D *joints, int count);
int klSceneSetJoints2D(KlScene2D *scene, const KlJoint2D *joints, int count);
int klSceneJointStates3D(const KlScene3D *scene, KlJointState3D *states, int capacity);
int klSceneJointStates2D(const KlScene2D *scene, KlJointState2D *states, int capacity);
CONSTANT(KL_MAX_HULL_PLANES, 256)
CONSTANT(KL_STARTED_INSIDE, 65536)
CONSTANT(KL_MAX_CHARACTER_HITS, 16)
int klHullFromPlanes3D(KlGeometry3D **out, const float *planes, int count);
int klHullFromPlanes2D(KlGeometry2D **out, const float *planes, int count);
int klSceneRayCastAll3D(const KlScene3D *scene, const void *bodies, int count, const float origin[3], const float direction[3], float maxT, const KlIgnore *ignore, KlHit3D *hits, int capacity);
int klSceneRayCastAll2D(const KlScene2D *scene, const void *bodies, int count, const float origin[2], const float direction[2], float maxT, const KlIgnore *ignore, KlHit2D *hits, int capacity);
MEMBER(KlCharacter3D, structSize, size_t, 0, 0)
MEMBER(KlCharacter3D, shape, KlShape3D, 4, 8)
MEMBER(KlCharacter3D, ignore, KlIgnore, 56, 64)
MEMBER(KlCharacter3D, position, float[3], 84, 96)
MEMBER(KlCharacter3D, velocity, float[3], 96, 108)
MEMBER(KlCharacter3D, orientation, float[4], 108, 120)
MEMBER(KlCharacter3D, up, float[3], 124, 136)
MEMBER(KlCharacter3D, skin, float, 136, 148)
MEMBER(KlCharacter3D, maxSlope, float, 140, 152)
MEMBER(KlCharacter3D, stepHeight, float, 144, 156)
MEMBER(KlCharacter3D, snapDistance, float, 148, 160)
MEMBER(KlCharacter3D, grounded, int, 152, 164)
MEMBER(KlCharacter3D, groundBody, int, 156, 168)
MEMBER(KlCharacter3D, groundNormal, float[3], 160, 172)
MEMBER(KlCharacter3D, groundVelocity, float[3], 172, 184)
GROWING_STRUCT(KlCharacter3D, 188, 200)
MEMBER(KlCharacter2D, structSize, size_t, 0, 0)
MEMBER(KlCharacter2D, shape, KlShape2D, 4, 8)
MEMBER(KlCharacter2D, ignore, KlIgnore, 40, 48)
MEMBER(KlCharacter2D, position, float[2], 68, 80)
MEMBER(KlCharacter2D, velocity, float[2], 76, 88)
MEMBER(KlCharacter2D, orientation, float, 84, 96)
MEMBER(KlCharacter2D, up, float[2], 88, 100)
MEMBER(KlCharacter2D, skin, float, 96, 108)
MEMBER(KlCharacter2D, maxSlope, float, 100, 112)
MEMBER(KlCharacter2D, stepHeight, float, 104, 116)
MEMBER(KlCharacter2D, snapDistance, float, 108, 120)
MEMBER(KlCharacter2D, grounded, int, 112, 124)
MEMBER(KlCharacter2D, groundBody, int, 116, 128)
MEMBER(KlCharacter2D, groundNormal, float[2], 120, 132)
MEMBER(KlCharacter2D, groundVelocity, float[2], 128, 140)
GROWING_STRUCT(KlCharacter2D, 140, 152)
int klCharacterInit3D(KlCharacter3D *character, size_t structSize, const KlShape3D *shape, float unitsPerMeter);
int klCharacterInit2D(KlCharacter2D *character, size_t structSize, const KlShape2D *shape, float unitsPerMeter);
int klMoveCharacter3D(const KlScene3D *scene, const void *bodies, int count, KlCharacter3D *character, float dt, KlHit3D *hits, int capacity);
int klMoveCharacter2D(const KlScene2D *scene, const void *bodies, int count, KlCharacter2D *character, float dt, KlHit2D *hits, int capacity);
CONSTANT(KL_ERROR_SNAPSHOT, -16)
CONSTANT(KL_MAX_WORKERS, 64)
typedef void (*KlWork)(void *context, int worker);
typedef void (*KlRunWorkers)(KlWork work, void *context, int count, void *user);
MEMBER(KlSettings3D, workers, int, 72, 88)
MEMBER(KlSettings3D, runWorkers, KlRunWorkers, 80, 96)
MEMBER(KlSettings3D, runWorkersUser, void *, 84, 104)
GROWING_STRUCT(KlSettings3D, 88, 112)
MEMBER(KlSettings2D, workers, int, 72, 88)
MEMBER(KlSettings2D, runWorkers, KlRunWorkers, 80, 96)
MEMBER(KlSettings2D, runWorkersUser, void *, 84, 104)
GROWING_STRUCT(KlSettings2D, 88, 112)
int klSceneSave3D(KlScene3D *scene, const void *bodies, int count, void *buffer, int capacity);
int klSceneSave2D(KlScene2D *scene, const void *bodies, int count, void *buffer, int capacity);
int klSceneLoad3D(KlScene3D *scene, const void *bodies, int count, const void *buffer, int size);
int klSceneLoad2D(KlScene2D *scene, const void *bodies, int count, const void *buffer, int size);
