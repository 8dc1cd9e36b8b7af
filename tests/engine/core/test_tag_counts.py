import random

from wireplay_engine.scene.scene import Scene


def test_the_count_for_a_tag_follows_every_change():
    chance, scene = random.Random(3), Scene()
    for _ in range(3000):
        objects = scene.objects or [scene.create_object()]
        one, other = chance.choice(objects), chance.choice(objects)
        step = chance.randrange(9)
        if step < 3:
            scene.create_object(parent=chance.choice([one, None]), active=step > 0).tags = ["a"]
        elif step == 3:
            one.tags = chance.sample("abc", chance.randrange(3))
        elif step == 4:
            one.active = not one.active
        elif step == 5 and one not in other._lineage():
            one.parent = other
        elif step == 6:
            chance.choice([one.destroy, one.destroy_immediate])()
        elif step == 7 and not one.children:
            one.clone(active=chance.random() < 0.5)
        else:
            scene.tick(0)
        for tag in "abc":
            assert scene._lookup.active_counts[tag] == len(scene.find_all_with_tag(tag))
